#include "review/tree.hpp"

#include <algorithm>
#include <deque>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace cowork::review {

using Kind = Tree::Node::Kind;

bool Tree::lists(std::string_view path) const { return std::ranges::binary_search(paths_, path); }

bool Tree::lists_below(const std::string &folder) const {
  const std::string start = folder + '/';
  const auto first = std::ranges::lower_bound(paths_, std::string_view(start));
  return first != paths_.end() && first->starts_with(start);
}

Tree::Resolved Tree::resolve(const Path &path) {
  constexpr int most_links = 32;
  std::deque<Path> steps(path.begin(), path.end());
  Path at;
  Node node{Kind::folder};
  File last_link;
  for (int links = 0; !steps.empty();) {
    const Path step = std::move(steps.front());
    steps.pop_front();
    if (step.empty() || step == ".") continue;
    if (node.kind != Kind::folder) return {};
    if (step.is_absolute() || (step == ".." && at.empty()) || links > most_links) {
      last_link.fault = Problem("it is a link that leads ", links > most_links ? "in a circle" : "out of the project");
      return links == 0 ? Resolved() : Resolved{last_link, {Kind::link}};
    }
    at = step == ".." ? at.parent_path() : at / step;
    if (step != "..") node = node_at(at);
    if (node.kind == Kind::submodule)
      return {{at, std::string(node.commit_or_blob), false, Problem("it is a submodule, whose files are not read")},
              node};
    if (node.kind != Kind::link) continue;
    last_link = {at, content_of(at, node)};
    const Path target = last_link.bytes;
    steps.insert(steps.begin(), target.begin(), target.end());
    at = at.parent_path();
    node = {Kind::folder};
    ++links;
  }
  return {{at, "", node.kind == Kind::program}, node};
}

std::optional<Tree::File> Tree::read(const Path &path) {
  try {
    auto [file, node] = resolve(path);
    if (node.kind == Kind::absent || node.kind == Kind::folder) return std::nullopt;
    if (file.fault.empty()) file.bytes = content_of(file.path, node);
    return std::move(file);
  } catch (const Unreadable &error) {
    return File{.path = path, .fault = error.problem()};
  }
}

void Tree::add_files_at(const std::string &path, std::vector<std::string> &trail, std::vector<std::string> &files) {
  Resolved found;
  try {
    found = resolve(path);
  } catch (const Unreadable &) {
    found.node.kind = Kind::file;
  }
  if (found.node.kind == Kind::absent || std::ranges::count(trail, found.file.path) > 0) return;
  if (files.size() >= limits::review_files)
    throw Error(path, ": an agent's folder has more than the limit of ", limits::review_files, " files");
  if (found.node.kind != Kind::folder) {
    files.push_back(path);
    return;
  }
  trail.push_back(found.file.path);
  const std::string start = found.file.path.empty() ? "" : found.file.path + '/';
  for (auto below = std::ranges::lower_bound(paths_, std::string_view(start));
       below != paths_.end() && below->starts_with(start); ++below)
    add_files_at(concat(path, '/', below->substr(start.size())), trail, files);
  trail.pop_back();
}

std::vector<std::string> Tree::files_at(const std::string &path) {
  std::vector<std::string> trail;
  std::vector<std::string> files;
  add_files_at(path, trail, files);
  return files;
}

}  // namespace cowork::review
