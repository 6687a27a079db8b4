#pragma once

#include "agents/registry.hpp"

namespace cowork::cowork_os {

struct Profile {
  Path folder;            // empty if there is none
  bool is_named = false;  // by an option or a variable
};

/// Throws if a named one is missing.
Profile find_profile(const GlobalOptions &options, const Watch &watch);
/// Says where find_profile() looks by itself.
Error no_profile_error();
/// The profile in one of CoWork's usual folders that holds `file`, or an empty path.
Path profile_around(const Path &file);

/// CoWork's own spelling of a profile id.
std::string normalised_profile_id(std::string_view id);

struct Installation {
  Path folder;  // empty if none was found
  std::string version;
};

/// The named one, which must exist, or else the one that `cowork` on PATH belongs to.
Installation find_installation(const GlobalOptions &options, const Config &config, const Watch &watch);

/// Empty if the installation has no such folder.
Path bundled_skills_folder(const Path &installation, const Watch &watch);

/// A release candidate counts as its release, and an unknown release as the latest.
bool is_after(std::string_view release, std::string_view other);

}  // namespace cowork::cowork_os
