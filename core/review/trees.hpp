#pragma once

#include "review/git.hpp"
#include "review/tree.hpp"

namespace cowork::review {

/// The project's folder in a commit. Throws if there is no such commit. `git` must outlive it.
std::unique_ptr<Tree> commit_tree(const Git &git, const std::string &revision);

struct FolderOptions {
  /// With git, what it ignores is left out, but for these.
  std::vector<std::string> also;
  Path left_out;  // a folder below this one
};

/// Without git, everything but .git and node_modules.
std::unique_ptr<Tree> folder_tree(const Path &folder, const std::shared_ptr<const Git> &git,
                                  const FolderOptions &options = {});

}  // namespace cowork::review
