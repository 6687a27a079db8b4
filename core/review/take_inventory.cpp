#include "review/take_inventory.hpp"

#include <algorithm>

#include "agents/tool_filter.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "readers/reader.hpp"

namespace cowork::review {
namespace {

std::string_view first_step(std::string_view path) { return path.substr(0, path.find('/')); }

/// A folder, and the name in it that some agent looks for.
using Marks = std::set<std::pair<std::string_view, std::string_view>>;

Marks marks_in(const Tree &tree, std::span<const Dialect> dialects) {
  std::set<std::string_view> known;
  for (const Dialect &dialect : dialects) {
    for (const JsonView row : dialect.table["files"].items()) known.insert(first_step(row.at(0).text()));
    if (dialect.table["plugin_mark"].exists()) known.insert(dialect.table["plugin_mark"].text());
  }
  const std::vector names(known.begin(), known.end());
  Marks marks;
  std::string_view last_folder;
  for (const std::string_view path : tree.paths()) {
    const std::string_view folder = path.substr(0, path.rfind('/') + 1);
    for (size_t start = std::exchange(last_folder, folder) == folder ? folder.size() : 0; start < path.size();) {
      const std::string_view name = first_step(path.substr(start));
      // On a Mac, a name in other letters is the same file.
      const auto is_it = [&](std::string_view other) {
        return other.size() == name.size() && equals_ignoring_case(other, name);
      };
      if (std::ranges::any_of(names, is_it)) marks.emplace(path.substr(0, start), name);
      start += name.size() + 1;
    }
  }
  return marks;
}

struct Found {
  bool is_an_asset;  // those come last, as a file with another role is none
  const Dialect *dialect;
  std::string folder;
  size_t rank;  // of its pattern
  std::string path;
  std::string_view role;
  bool is_ignored;
  auto operator<=>(const Found &) const = default;
};

void match(const Dialect &dialect, JsonView patterns, std::string_view folder, const std::vector<std::string> &files,
           std::set<Found> &found) {
  for (const std::string &path : files) {
    const std::string name = ascii_lower(std::string_view(path).substr(folder.size()));
    for (size_t rank = 0; rank < patterns.size(); ++rank) {
      const std::string pattern = patterns.at(rank).at(0).string();
      // What stands where a folder should is a link that we cannot follow, or a submodule.
      const bool is_in_the_way = pattern.starts_with(name + '/');
      if (!is_in_the_way && !glob_fits(pattern, name)) continue;
      const std::string_view role = is_in_the_way ? "asset" : patterns.at(rank).at(1).text();
      const bool is_in_other_letters =
          !glob_fits(pattern, path.substr(folder.size())) && !is_one_of(role, {"skill", "asset", "prose", "script"});
      found.insert({role == "asset", &dialect, std::string(folder.substr(0, folder.size() - 1)), rank, path, role,
                    is_in_other_letters || patterns.at(rank).at(2).exists()});
      break;
    }
  }
}

}  // namespace

bool Entry::sees(const Entry &other) const {
  const bool is_inherited = dialect->table["inherits"].is_true() && lies_in(folder, other.folder);
  return dialect == other.dialect && (folder == other.folder || is_inherited) &&
         (other.owner.empty() || owner == other.owner) && (is_ignored || !other.is_ignored);
}

Inventory take_inventory(Tree &tree, std::span<const Dialect> dialects) {
  std::set<Found> found;
  for (const auto &[folder, name] : marks_in(tree, dialects)) {
    const auto files = tree.files_at(concat(folder, name));
    for (const Dialect &dialect : dialects) {
      match(dialect, dialect.table["files"], folder, files, found);
      if (!equals_ignoring_case(dialect.table["plugin_mark"].text(), name)) continue;
      const JsonView patterns = dialect.table["plugin_files"];
      for (const JsonView row : patterns.items())
        match(dialect, patterns, folder, tree.files_at(concat(folder, first_step(row.at(0).text()))), found);
    }
  }
  Inventory inventory;
  Reader reader(tree, inventory);
  for (const Found &file : found)
    reader.read({.dialect = file.dialect, .folder = file.folder, .is_ignored = file.is_ignored}, file.path, file.role);
  reader.find_scripts(inventory);
  return inventory;
}

void add_scripts_run_by(const Inventory &other, Tree &tree, Inventory &inventory) {
  Reader(tree, inventory).find_scripts(other);
}

std::vector<std::string> settings_files(std::span<const Dialect> dialects) {
  std::vector<std::string> names;
  for (const Dialect &dialect : dialects) {
    for (const JsonView row : dialect.table["files"].items()) {
      if (is_one_of(row.at(1).text(), {"settings", "connectors", "own-variables"})) names.push_back(row.at(0).string());
    }
  }
  return names;
}

}  // namespace cowork::review
