#pragma once

#include "agents/registry.hpp"

namespace cowork::cowork_os {

struct Profile {
  Path folder;            // empty if there is none
  bool is_named = false;  // by an option or a variable
};

/// Throws if a named one is missing.
Profile find_profile(const GlobalOptions &options, const Watch &watch);
/// Where find_profile() looks by itself.
std::vector<Path> default_roots();
/// The profile in one of CoWork's usual folders that holds `file`, or an empty path.
Path profile_around(const Path &file);

/// CoWork's own spelling of a profile id.
std::string normalised_profile_id(std::string_view id);

/// Throws if the path could not be put in JSON.
Path usable(const Path &folder);

}  // namespace cowork::cowork_os
