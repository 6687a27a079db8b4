#include <algorithm>
#include <deque>
#include <map>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "review/trees.hpp"

namespace cowork::review {
namespace {

namespace fs = std::filesystem;

class FolderTree final : public Tree {
 public:
  FolderTree(Path root, const std::optional<Git> &git, const FolderOptions &options) : root_(std::move(root)) {
    git ? list_with(*git) : walk("");
    for (const std::string &path : options.also) paths_.push_back(names_.emplace_back(path));
    if (const std::string start = options.left_out.native() + '/'; !options.left_out.empty())
      std::erase_if(
          paths_, [&](std::string_view path) { return path.starts_with(start) || path == options.left_out.native(); });
    // Git gives two sorted runs, which a merge sort is quick with.
    std::ranges::stable_sort(paths_);
    paths_.erase(std::ranges::unique(paths_).begin(), paths_.end());
  }

 private:
  void list_with(const Git &git) {
    const std::string &listing =
        names_.emplace_back(git.output_of({"ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"}));
    // "H MODE ID STAGE\tPATH", or "? PATH" for one that is not tracked.
    for (const std::string_view row : split(listing, '\0')) {
      if (row.empty()) continue;
      const std::string_view path = row.substr(row.starts_with('?') ? 2 : row.find('\t') + 1);
      if (path.ends_with('/')) {
        // A repository of its own.
        walk(std::string(path));
        continue;
      }
      paths_.push_back(path);
      if (!row.starts_with('?') && row.substr(2).starts_with("160000")) submodules_.emplace(path, split(row, ' ')[2]);
    }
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

  Node node_at(const std::string &path) override {
    const bool is_listed = lists(path);
    if (!is_listed && !lists_below(path)) return {};
    std::error_code error;
    const auto status = fs::symlink_status(root_ / path, error);
    if (status.type() == fs::file_type::not_found) return {};
    if (error) throw Unreadable("cannot read it: ", error.message());
    if (fs::is_symlink(status)) return {Node::Kind::link};
    if (const auto found = submodules_.find(path); found != submodules_.end() && fs::is_directory(status))
      return {Node::Kind::submodule, found->second};
    if (fs::is_directory(status)) return {Node::Kind::folder};
    return {(status.permissions() & fs::perms::owner_exec) == fs::perms::none ? Node::Kind::file : Node::Kind::program};
  }

  std::string content_of(const std::string &path, const Node &node) override {
    const Path file = root_ / path;
    try {
      if (node.kind == Node::Kind::link) return fs::read_symlink(file);
      return read_file(file, limits::review_file_bytes).value_or("");
    } catch (const Error &error) {
      throw Unreadable(replace_all(error.what(), concat(file, ": "), ""));
    }
  }

  Path root_;
  std::deque<std::string> names_;
  std::map<std::string_view, std::string_view> submodules_;  // the commit of each
};

}  // namespace

std::unique_ptr<Tree> folder_tree(const Path &folder, const std::optional<Git> &git, const FolderOptions &options) {
  return std::make_unique<FolderTree>(folder, git, options);
}

}  // namespace cowork::review
