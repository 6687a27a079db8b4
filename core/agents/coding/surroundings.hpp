#pragma once

#include <vector>

#include "base/stamp.hpp"

// What the agents that work in a project folder have in common.
namespace cowork::coding {

/// The folders that such an agent starts among. All are real paths.
struct Surroundings {
  Surroundings(const Path &project_folder, const Watch &watch);

  Path project;
  Path root;  // the git root, or else the project
  bool is_in_git = false;
  Path home;

  /// From the root down to the project.
  [[nodiscard]] std::vector<Path> folders_in_root() const;
  /// From the top of the file system down to the project.
  [[nodiscard]] std::vector<Path> all_folders() const;
  /// The folder that `variable` names, or else `otherwise`.
  [[nodiscard]] Path moved_by(const std::string &variable, const Path &otherwise) const;
};

/// Where an administrator keeps an agent's settings: in /etc, or, given a name for it, in a Mac's Application Support.
/// COWORK_HOST_ETC names a stand-in for both.
Path managed_folder(std::string_view name_in_etc, std::string_view name_on_a_mac = {});

}  // namespace cowork::coding
