#include "surroundings.hpp"

#include "base/environment.hpp"
#include "base/files.hpp"

namespace cowork::coding {

Surroundings::Surroundings(const Path &project_folder, const Watch &watch)
    : project(real_path(project_folder)),
      // No file can be below this, so with no HOME the user has none.
      home(home_folder().empty() ? "/dev/null" : real_path(home_folder())),
      etc(system_settings_folder()) {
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

Path system_settings_folder() {
  const std::string named = environment_variable("COWORK_HOST_ETC");
  return named.empty() ? "/etc" : resolve_path(named, {});
}

}  // namespace cowork::coding
