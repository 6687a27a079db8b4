#pragma once

#include <optional>
#include <vector>

#include "base/stamp.hpp"

namespace cowork {

struct ProfileLocation {
  Path folder;  // empty if there is no profile
  std::vector<Path> searched;
};

/// The arguments are --user-data-dir and --profile, or empty. Throws if a named folder is missing.
ProfileLocation locate_profile(std::string_view user_data_dir, std::string_view profile_id, Dependencies &rests_on);

/// CoWork's own spelling of a profile id.
std::string normalised_profile_id(std::string_view id);

struct Installation {
  Path folder;  // empty if none was found
  std::string version;
};

/// `named`, which must exist, or else the installation that `cowork` on PATH belongs to.
Installation locate_installation(const Path &named, Dependencies &rests_on);

/// Empty if the installation has no such folder.
Path bundled_skills_folder(const Path &installation);

}  // namespace cowork
