#include "locate.hpp"

#include <algorithm>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "database.hpp"

namespace cowork::cowork_os {

std::vector<Path> default_roots() {
  std::vector<Path> roots;
  if (const Path apps = app_data_folder(); !apps.empty()) roots.push_back(apps / "cowork-os");
  if (const Path home = home_folder(); !home.empty()) roots.push_back(home / ".cowork");
  return roots;
}

Path usable(const Path &folder) {
  if (!is_utf8(folder.native()))
    throw Error(folder, ": the path is not UTF-8", Remedy("rename the folder or link to it"));
  return folder;
}

std::string normalised_profile_id(std::string_view id) {
  std::string normal;
  for (const char c : ascii_lower(trim(id))) {
    const bool kept = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '.' || c == '_';
    if (kept || !normal.ends_with('-')) normal += kept ? c : '-';
  }
  normal.erase(0, normal.find_first_not_of("-_."));
  normal.resize(std::min<size_t>(normal.find_last_not_of("-_.") + 1, 64));
  return normal.empty() ? "default" : normal;
}

Profile find_profile(const GlobalOptions &options, const Watch &watch) {
  const std::string root(trim(options.value("user-data-dir")));
  const std::string id = normalised_profile_id(options.value("profile"));
  std::vector<Path> searched = root.empty() ? default_roots() : std::vector{resolve_path(root, {})};
  for (Path &folder : searched) {
    folder = usable(id == "default" ? folder : folder / "profiles" / id);
    watch(folder);
  }
  auto found = std::ranges::find_if(searched, Database::exists_in);
  if (found == searched.end()) found = std::ranges::find_if(searched, is_folder);
  if (found != searched.end()) return {*found, !root.empty() || !options.value("profile").empty()};
  if (id != "default")
    throw Error("there is no profile \"", id, "\" at ", paths_text(searched),
                Remedy("check --profile or COWORK_PROFILE"));
  if (!root.empty())
    throw Error(searched.front(), ": no such folder", Remedy("check --user-data-dir or COWORK_USER_DATA_DIR"));
  return {};
}

Path profile_around(const Path &file) {
  // The file itself may be a link, into a folder of dotfiles.
  const Path folder = real_path(file.parent_path());
  for (const Path &root : default_roots()) {
    const Path inside = folder.lexically_relative(real_path(root));
    const std::vector<Path> steps(inside.begin(), inside.end());
    if (steps.empty() || steps[0] == "..") continue;
    return steps[0] == "profiles" && steps.size() > 1 ? root / steps[0] / steps[1] : root;
  }
  return {};
}

}  // namespace cowork::cowork_os
