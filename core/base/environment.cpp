#include "base/environment.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/files.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork {

std::string environment_variable(const std::string &name) {
  const char *value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

Environment whole_environment() {
  Environment all;
  for (char *const *entry = system::environment(); *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (equals != std::string_view::npos) all.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return all;
}

Environment minimal_environment(const std::vector<std::string> &also) {
  std::vector<std::string> names = {"HOME", "LANG",   "LC_ALL", "LOGNAME", "PATH",          "SHELL",
                                    "TERM", "TMPDIR", "TZ",     "USER",    "XDG_CACHE_HOME"};
  names.insert(names.end(), also.begin(), also.end());
  Environment kept;
  for (const std::string &name : names) {
    if (const char *value = std::getenv(name.c_str())) kept.emplace(name, value);
  }
  return kept;
}

Environment parse_env_file(std::string_view text) {
  Environment variables;
  for (std::string_view line : split(without_bom(text), '\n')) {
    line = trim(line);
    if (line.starts_with("export ")) line.remove_prefix(7);
    const size_t equals = line.find('=');
    if (line.starts_with('#') || equals == std::string_view::npos) continue;
    const std::string_view value = trim(line.substr(equals + 1));
    const size_t closing = value.find_first_of("\"'") == 0 ? value.rfind(value.front()) : 0;
    variables[std::string(trim(line.substr(0, equals)))] =
        closing > 0 ? value.substr(1, closing - 1) : trim(value.substr(0, value.find(" #")));
  }
  return variables;
}

Path home_folder() { return environment_variable("HOME"); }

Path xdg_folder(const std::string &variable, std::string_view below_home) {
  if (Path named = environment_variable(variable); named.is_absolute()) return named;
  const Path home = home_folder();
  return home.empty() ? home : home / below_home;
}

Path app_data_folder() {
  if (!system::is_mac()) return xdg_folder("XDG_CONFIG_HOME", ".config");
  return home_folder().empty() ? Path() : home_folder() / "Library/Application Support";
}

Path resolve_path(std::string_view written, const Path &base) {
  Path path = base / written;
  if (written == "~" || written.starts_with("~/")) {
    if (home_folder().empty()) throw Error(written, ": ~ has no meaning, because HOME is not set");
    path = concat(home_folder(), written.substr(1));
  }
  // Not lexically_normal(): after a link, ".." leads somewhere else than the spelling suggests.
  Path tidy;
  for (const Path &part : std::filesystem::absolute(path.empty() ? "." : path)) {
    if (!part.empty() && part != ".") tidy /= part;
  }
  return tidy;
}

std::optional<Path> find_program(std::string_view name, std::string_view search_path) {
  for (const auto folder : split(search_path, ':')) {
    Path candidate = Path(folder) / name;
    if (candidate.is_absolute() && access(candidate.c_str(), X_OK) == 0 && !is_folder(candidate)) return candidate;
  }
  return std::nullopt;
}

}  // namespace cowork
