#include <algorithm>
#include <deque>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "review/blobs.hpp"
#include "review/trees.hpp"

namespace cowork::review {
namespace {

namespace fs = std::filesystem;

class FolderTree final : public Tree {
 public:
  FolderTree(Path root, const std::shared_ptr<const Git> &git, const FolderOptions &options)
      : root_(std::move(root)), git_(git) {
    git ? list_with(*git) : walk("");
    for (const std::string &path : options.also) paths_.push_back(names_.emplace_back(path));
    if (const std::string start = options.left_out.native() + '/'; !options.left_out.empty())
      std::erase_if(
          paths_, [&](std::string_view path) { return path.starts_with(start) || path == options.left_out.native(); });
    // What git tracks is in order already.
    const auto rest = std::ranges::is_sorted_until(paths_);
    std::sort(rest, paths_.end());
    std::ranges::inplace_merge(paths_, rest);
    paths_.erase(std::ranges::unique(paths_).begin(), paths_.end());
  }

 private:
  void list_with(const Git &git) {
    paths_.reserve(git.listing().tracked.size());
    for (const Tracked &file : git.listing().tracked) paths_.push_back(file.path);
    for (const std::string_view path : git.listing().untracked)
      path.ends_with('/') ? walk(std::string(path)) : paths_.push_back(path);
  }

  /// `folder` is empty, or ends in a slash.
  void walk(const std::string &folder) {
    std::error_code error;
    for (fs::directory_iterator entry(root_ / folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const std::string name = entry->path().filename();
      if (is_one_of(name, {".git", "node_modules"})) continue;
      if (entry->is_symlink() || !entry->is_directory()) {
        paths_.push_back(names_.emplace_back(folder + name));
      } else {
        walk(concat(folder, name, '/'));
      }
    }
    if (error)
      throw Error(root_ / folder, ": cannot read it: ", error.message(), Remedy("check its owner and permissions"));
  }

  [[nodiscard]] const Tracked *tracked(std::string_view path) const {
    if (!git_) return nullptr;
    const auto found = std::ranges::equal_range(git_->listing().tracked, path, {}, &Tracked::path);
    return found.empty() ? nullptr : &found.front();
  }

  Node node_at(const std::string &path) override {
    const bool is_listed = lists(path);
    if (!is_listed && !lists_below(path)) return {};
    const Tracked *in_git = tracked(path);
    std::error_code error;
    const auto status = fs::symlink_status(root_ / path, error);
    if (status.type() == fs::file_type::not_found)
      return !is_listed ? Node{Node::Kind::folder} : in_git != nullptr && in_git->is_sparse ? node_of(*in_git) : Node();
    if (error) throw Unreadable("cannot read it: ", error.message());
    if (fs::is_symlink(status)) return {Node::Kind::link};
    if (fs::is_directory(status))
      return in_git != nullptr && node_of(*in_git).kind == Node::Kind::submodule ? node_of(*in_git)
                                                                                 : Node{Node::Kind::folder};
    return {(status.permissions() & fs::perms::owner_exec) == fs::perms::none ? Node::Kind::file : Node::Kind::program};
  }

  std::string content_of(const std::string &path, const Node &node) override {
    if (!node.commit_or_blob.empty()) return (blobs_ ? *blobs_ : blobs_.emplace(*git_)).read(node.commit_or_blob, path);
    const Path file = root_ / path;
    try {
      if (node.kind == Node::Kind::link) return fs::read_symlink(file);
      return read_file(file, limits::review_file_bytes).value_or("");
    } catch (const Error &error) {
      throw Unreadable(replace_all(error.what(), concat(file, ": "), ""));
    }
  }

  Path root_;
  std::shared_ptr<const Git> git_;  // which holds the names that it listed
  std::deque<std::string> names_;
  std::optional<Blobs> blobs_;  // for what a sparse checkout leaves out
};

}  // namespace

std::unique_ptr<Tree> folder_tree(const Path &folder, const std::shared_ptr<const Git> &git,
                                  const FolderOptions &options) {
  return std::make_unique<FolderTree>(folder, git, options);
}

}  // namespace cowork::review
