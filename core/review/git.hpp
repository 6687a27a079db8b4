#pragma once

#include "base/subprocess.hpp"

namespace cowork::review {

/// Runs git so that nothing in the repository's config, nor the user's, can make it run or fetch anything.
class Git {
 public:
  /// Nothing if `project` is in no repository, or there is no git.
  static std::optional<Git> around(const Path &project);

  /// It starts in the project.
  [[nodiscard]] Launch launch(const std::vector<std::string> &args) const;
  /// Throws with git's last words if it fails.
  [[nodiscard]] std::string output_of(const std::vector<std::string> &args) const;

 private:
  Git(Path program, Path root, Path project)
      : program_(std::move(program)), root_(std::move(root)), project_(std::move(project)) {}
  Path program_, root_, project_;
};

}  // namespace cowork::review
