#include "profile/locate.hpp"

#include <algorithm>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "profile/database.hpp"

namespace cowork {
namespace {

std::string first_given(std::string_view option, std::initializer_list<const char *> variables) {
  std::string value(trim(option));
  for (const char *variable : variables) {
    if (value.empty()) value = trim(environment_variable(variable));
  }
  return value;
}

std::vector<Path> default_roots() {
  std::vector<Path> roots;
  if (const Path config = xdg_folder("XDG_CONFIG_HOME", ".config"); !config.empty())
    roots.push_back(config / "cowork-os");
  if (const Path home = home_folder(); !home.empty()) roots.push_back(home / ".cowork");
  return roots;
}

Path usable(const Path &folder) {
  if (!is_utf8(folder.native())) throw Error(folder, ": the path is not UTF-8; rename the folder or link to it");
  return folder;
}

Json package_of(const Path &folder, Dependencies &rests_on) {
  rests_on.add(folder / "package.json");
  return read_json_file(folder / "package.json", limits::config_bytes).value_or(Json());
}

}  // namespace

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

ProfileLocation locate_profile(std::string_view user_data_dir, std::string_view profile_id, Dependencies &rests_on) {
  const std::string root = first_given(user_data_dir, {"COWORK_USER_DATA_DIR"});
  const std::string id = normalised_profile_id(first_given(profile_id, {"COWORK_PROFILE", "COWORK_PROFILE_ID"}));
  ProfileLocation location;
  for (const Path &candidate : root.empty() ? default_roots() : std::vector{resolve_path(root, {})}) {
    location.searched.push_back(usable(id == "default" ? candidate : candidate / "profiles" / id));
    rests_on.add(location.searched.back());
  }
  auto found = std::ranges::find_if(location.searched, Database::exists_in);
  if (found == location.searched.end()) found = std::ranges::find_if(location.searched, is_folder);
  if (found != location.searched.end()) {
    location.folder = *found;
  } else if (id != "default") {
    throw Error("there is no profile \"", id, "\" at ", paths_text(location.searched),
                "; check --profile or COWORK_PROFILE");
  } else if (!root.empty()) {
    throw Error(location.searched.front(), ": no such folder; check --user-data-dir or COWORK_USER_DATA_DIR");
  }
  return location;
}

Installation locate_installation(const Path &named, Dependencies &rests_on) {
  if (!named.empty()) {
    if (!is_folder(named)) throw Error(named, ": no such folder; check --cowork-dir or [cowork] install_dir");
    return {usable(named), package_of(named, rests_on)["version"].string()};
  }
  const auto program = find_program("cowork", environment_variable("PATH"));
  if (!program) return {};
  std::error_code ignored;
  for (Path folder = std::filesystem::canonical(*program, ignored).parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const Json package = package_of(folder, rests_on);
    if (package["name"].text() == "cowork-os") return {usable(folder), package["version"].string()};
  }
  return {};
}

Path bundled_skills_folder(const Path &installation) {
  // The second is the layout when the named folder is a packaged app's resources.
  for (const char *below : {"resources/skills", "skills"}) {
    if (!installation.empty() && is_folder(installation / below)) return installation / below;
  }
  return {};
}

}  // namespace cowork
