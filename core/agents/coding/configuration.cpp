#include "configuration.hpp"

#include <ranges>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/system.hpp"
#include "base/unicode.hpp"

namespace cowork::coding {

JsonView at_path(JsonView value, std::string_view dotted) {
  for (const std::string_view key : split(dotted, '.')) value = value[key];
  return value;
}

JsonView Configuration::operator[](std::string_view dotted) const {
  JsonView last;
  for (const SettingsFile &file : settings) {
    if (const JsonView value = at_path(file.values, dotted); !value.is_null()) last = value;
  }
  return last;
}

std::vector<std::string> Configuration::all_of(std::string_view dotted) const {
  std::vector<std::string> all;
  for (const SettingsFile &file : settings)
    std::ranges::move(at_path(file.values, dotted).strings(), std::back_inserter(all));
  return all;
}

void Configuration::note_that_trust_adds_more() {
  findings.lacks({"The project is not trusted yet. Once it is, the agent loads more, and may do more."},
                 Problem(name, " does not trust ", around.project, ", so some of its settings are left out",
                         Remedy("read the project's own agent files before you trust it")));
}

void FileReader::cannot_read(const Problem &problem) const {
  configuration_.findings.lacks({"One of the agent's files could not be read, so it may have and do more."}, problem);
}

void FileReader::note_managed_preferences(std::string_view domain) const {
  const auto root = system::mac_root();
  if (!root) return;
  const Path for_all = *root / "Library/Managed Preferences";
  for (const Path &folder : {for_all, for_all / environment_variable("USER")}) {
    const Path profile = folder / concat(domain, ".plist");
    if (!exists(profile)) continue;
    cannot_read(Problem(profile, ": settings from device management are not read", Remedy("see them with plutil -p")));
    return;
  }
}

std::optional<SettingsFile> FileReader::file(const Path &path, Scope scope, const Parse &parse,
                                             OnFault on_fault) const {
  SettingsFile file{path, scope};
  std::optional<std::string> text;
  try {
    watch_(path);
    text = read_file(path, path.extension() == ".toml" ? limits::config_bytes : limits::import_bytes);
    if (!text) return std::nullopt;
    // An editor or `touch` leaves such a file, and it says nothing.
    if (trim(*text).empty()) return file;
    file.values = parse ? parse(*text) : parse_json(*text, {JsonSyntax::foreign});
  } catch (const Error &error) {
    file.fault = error.problem();
    // The agent may put a replacement character for each bad byte, and need not have our limits.
    const bool is_only_our_fault = text && ((path.extension() != ".toml" && !is_utf8(*text)) ||
                                            (on_fault != OnFault::stops && contains(file.fault.cause, "limit of")));
    if (!text) {
      cannot_read(file.fault);
    } else if (is_only_our_fault) {
      cannot_read(Problem(path, ": ", file.fault));
    } else if (on_fault == OnFault::stops) {
      configuration_.findings.lacks(
          {"The agent does not start with one of its files, so the card leaves that file out."},
          Problem(path, ": ", configuration_.name, " does not start with this file: ", file.fault));
    } else {
      file.is_ignored = true;
      configuration_.warn(path, ": ", configuration_.name, " ignores the whole file: ", file.fault);
    }
  }
  return file;
}

Json FileReader::values(const Path &path, const Parse &parse) const {
  auto found = file(path, Scope::user, parse);
  return found ? std::move(found->values) : Json();
}

void FileReader::add_settings(const Path &path, Scope scope, const Parse &parse, OnFault on_fault) const {
  // In the home folder, the project's files are the user's.
  if (std::ranges::count(configuration_.settings, path, &SettingsFile::path) > 0) return;
  if (auto found = file(path, scope, parse, on_fault)) configuration_.settings.push_back(std::move(*found));
}

std::vector<Path> FileReader::entries(const Path &folder, std::string_view extension) const {
  std::vector<Path> paths;
  try {
    watch_(folder);
    for (const auto &[name, kind] : list_folder(folder, watch_).value_or(std::vector<FolderEntry>())) {
      const bool is_folder = kind == FolderEntry::Kind::folder;
      if (extension.empty() ? is_folder : !is_folder && name.ends_with(extension)) paths.push_back(folder / name);
    }
  } catch (const Error &error) {
    cannot_read(error.problem());
  }
  return paths;
}

bool FileReader::exists(const Path &path) const {
  watch_(path);
  return is_present(path);
}

}  // namespace cowork::coding
