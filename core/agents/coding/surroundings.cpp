#include "surroundings.hpp"

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/system.hpp"

namespace cowork::coding {

Surroundings::Surroundings(const Path &project_folder, const Watch &watch)
    : project(real_path(project_folder)),
      // No file can be below this, so with no HOME the user has none.
      home(home_folder().empty() ? "/dev/null" : real_path(home_folder())) {
  const auto found = git_root(project);
  root = found.value_or(project);
  is_in_git = found.has_value();
  // Not the root's own .git, which changes with every commit.
  for (const Path &folder : is_in_git ? folders_in_root() : all_folders()) {
    if (!is_in_git || folder != root) watch(folder / ".git");
  }
}

std::vector<Path> Surroundings::all_folders() const {
  std::vector<Path> folders;
  for (const Path &step : project) folders.push_back(folders.empty() ? step : folders.back() / step);
  return folders;
}

std::vector<Path> Surroundings::folders_in_root() const {
  auto folders = all_folders();
  std::erase_if(folders, [&](const Path &folder) { return !lies_in(folder, root); });
  return folders;
}

Path Surroundings::moved_by(const std::string &variable, const Path &otherwise) const {
  const std::string named = environment_variable(variable);
  return named.empty() ? otherwise : real_path(resolve_path(named, project));
}

Path managed_folder(std::string_view name_in_etc, std::string_view name_on_a_mac) {
  if (const std::string named = environment_variable("COWORK_HOST_ETC"); !named.empty())
    return resolve_path(named, {}) / name_in_etc;
  const auto mac = system::mac_root();
  if (mac && !name_on_a_mac.empty()) return *mac / "Library/Application Support" / name_on_a_mac;
  return mac.value_or("/") / "etc" / name_in_etc;
}

}  // namespace cowork::coding
