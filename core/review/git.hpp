#pragma once

#include <memory>
#include <mutex>

#include "base/subprocess.hpp"

namespace cowork::review {

/// A file in the index or in a commit.
struct Tracked {
  std::string_view path, mode, id;
  bool is_sparse = false;  // it need not be checked out
};

/// The work tree's files, but for those that git ignores.
struct Listing {
  std::string text;
  std::vector<Tracked> tracked;             // in order
  std::vector<std::string_view> untracked;  // one that ends in a slash is a repository of its own
};

/// Runs git so that nothing in the repository's config, nor the user's, can make it run or fetch anything.
class Git {
 public:
  /// Null if `project` is in no repository, or there is no git.
  static std::shared_ptr<const Git> around(const Path &project);

  /// It starts in the project.
  [[nodiscard]] Launch launch(const std::vector<std::string> &args) const;
  /// Throws with git's last words if it fails.
  [[nodiscard]] std::string output_of(const std::vector<std::string> &args) const;
  /// It is made once, by whichever thread asks first.
  [[nodiscard]] const Listing &listing() const;

 private:
  Git(Path program, Path root, Path project)
      : program_(std::move(program)), root_(std::move(root)), project_(std::move(project)) {}
  Path program_, root_, project_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Listing> listing_;
};

}  // namespace cowork::review
