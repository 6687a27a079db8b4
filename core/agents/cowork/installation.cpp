#include "installation.hpp"

#include <charconv>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/system.hpp"
#include "database.hpp"
#include "locate.hpp"
#include "setup/cache.hpp"

namespace cowork::cowork_os {
namespace {

Json package_of(const Path &folder, const Watch &watch) {
  watch(folder / "package.json");
  return read_json_file(folder / "package.json", limits::config_bytes, {JsonSyntax::foreign}).value_or(Json());
}

/// An asar archive starts with four little-endian sizes and a JSON index. Its files follow.
Json package_in_asar(const Path &archive) {
  const Descriptor file = open_file(archive, SIZE_MAX).value_or(Descriptor());
  const auto take = [&](uint64_t offset, uint64_t size) {
    const bool is_there = size <= limits::import_bytes && lseek(file.get(), static_cast<off_t>(offset), SEEK_SET) >= 0;
    std::string bytes = is_there ? read_up_to(file.get(), size, archive.native()) : "";
    if (!is_there || bytes.size() < size) throw Error("it is cut short, or is no asar archive");
    return bytes;
  };
  const auto size_at = [&](uint64_t offset) {
    uint64_t size = 0;
    for (int shift = 0; const char byte : take(offset, 4))
      size |= uint64_t{static_cast<unsigned char>(byte)} << std::exchange(shift, shift + 8);
    return size;
  };
  const Json index = parse_json(take(16, size_at(12)), {.syntax = JsonSyntax::foreign, .wants = [](auto keys) {
                                                          return keys.size() != 2 || keys[1] == "package.json";
                                                        }});
  const JsonView entry = index["files"]["package.json"];
  const std::string_view digits = entry["offset"].text();
  uint64_t offset = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), offset).ec != std::errc())
    throw Error("it holds no package.json");
  return parse_json(take(8 + size_at(4) + offset, static_cast<uint64_t>(entry["size"].integer().value_or(0))),
                    {JsonSyntax::foreign});
}

std::string version_in_asar(const Path &archive, const Watch &watch) {
  watch(archive);
  try {
    // A real app's index has megabytes.
    return cached(concat("version ", archive), concat(stamp_of(archive.c_str())),
                  [&] { return Json(package_in_asar(archive)["version"].string()); })
        .string();
  } catch (const Error &error) {
    throw Error(archive, ": ", error.problem(),
                Remedy("install CoWork again, or name another folder with --cowork-dir"));
  }
}

/// Empty unless this is a Mac that has the app.
Path app_bundle(const Watch &watch) {
  const auto root = system::mac_root();
  if (!root) return {};
  for (const Path &top : {*root, home_folder()}) {
    Path bundle = top / "Applications/CoWork OS.app";
    if (top.empty()) continue;
    watch(bundle);
    if (is_folder(bundle)) return bundle;
  }
  return {};
}

/// The npm package that `cowork` on PATH belongs to. Empty if there is none.
Path package_on_path(const Watch &watch) {
  const auto program = find_program("cowork", environment_variable("PATH"));
  if (!program) return {};
  std::error_code ignored;
  for (Path folder = std::filesystem::canonical(*program, ignored).parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const Json package = package_of(folder, watch);
    if (package["name"].text() == "cowork-os") return folder;
  }
  return {};
}

}  // namespace

Installation Installation::at(const Path &folder, std::string version, const Watch &watch) {
  Installation installation{folder, std::move(version)};
  if (folder.empty()) return installation;
  for (const Path &resources : {folder / "resources", folder / "Contents/Resources", folder}) {
    watch(resources);
    if (!is_folder(resources / "skills") && !is_folder(resources / "plugin-packs") &&
        !is_present(resources / "app.asar"))
      continue;
    installation.resources = resources;
    break;
  }
  return installation;
}

bool Installation::is_packaged() const { return !resources.empty() && is_present(resources / "app.asar"); }

Installation find_installation(const GlobalOptions &options, const Config &config, const Watch &watch) {
  Path named;
  if (const auto written = config["cowork"]["install_dir"].text(); !written.empty())
    named = resolve_path(written, config.file.parent_path());
  if (const auto given = options.value("cowork-dir"); !given.empty()) named = resolve_path(given, {});
  if (!named.empty() && !is_folder(named))
    throw Error(named, ": no such folder", Remedy("check --cowork-dir or [cowork] install_dir"));
  // Its skills/ would pass for the bundled ones.
  if (Database::exists_in(named)) {
    throw Error(named, " is a profile, not CoWork's installation",
                Remedy("name it with --user-data-dir, and the npm package or the app with --cowork-dir"));
  }

  Path folder = named.empty() ? app_bundle(watch) : named;
  if (folder.empty()) folder = package_on_path(watch);
  if (folder.empty()) return {};
  const Json package = package_of(folder, watch);
  auto installation = Installation::at(usable(folder), package["version"].string(), watch);
  // Another program's version would choose the wrong tools.
  if (installation.resources.empty() && package["name"].text_or("cowork-os") != "cowork-os")
    installation.version.clear();
  if (installation.is_packaged()) installation.version = version_in_asar(installation.resources / "app.asar", watch);
  return installation;
}

}  // namespace cowork::cowork_os
