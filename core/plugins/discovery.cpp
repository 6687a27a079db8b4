#include "plugins/discovery.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/limits.hpp"

namespace cowork {
namespace {

void add_folder(const Path &folder, PluginOrigin origin, Discovery &found) {
  for (const FolderEntry &entry : list_folder(folder).value_or(std::vector<FolderEntry>())) {
    if (!entry.name.ends_with(".so") || entry.name.starts_with('.')) continue;
    PluginFile plugin = PluginFile::at(folder / entry.name, origin);
    if (const auto first = std::ranges::find(found.plugins, plugin.id, &PluginFile::id); first != found.plugins.end()) {
      if (first->path == plugin.path) continue;
      found.warnings.push_back(Report::warning(plugin.path, " is ignored, because ", first->path, " has the same id",
                                               Remedy("rename or remove one")));
      continue;
    }
    const size_t bundled = static_cast<size_t>(std::ranges::count_if(found.plugins, &PluginFile::is_bundled));
    if (found.plugins.size() - bundled == limits::third_party_plugins) {
      throw Error(folder, ": plugins past the limit of ", limits::third_party_plugins, " are ignored",
                  Remedy("remove some"));
    }
    found.plugins.push_back(std::move(plugin));
  }
}

}  // namespace

std::string_view origin_name(PluginOrigin origin) {
  if (origin == PluginOrigin::bundled) return "bundled";
  return origin == PluginOrigin::profile ? "profile" : "plugin-dir";
}

PluginFile PluginFile::at(const Path &path, PluginOrigin origin) {
  const std::string stem = path.stem();
  return {stem.starts_with("lib") && stem.size() > 3 ? stem.substr(3) : stem, path, origin};
}

Discovery discover_plugins(const std::vector<PluginFolder> &folders, const Watch &watch) {
  Discovery found;
  for (const auto &[folder, origin] : folders) {
    watch(folder);
    if (origin == PluginOrigin::plugin_dir && !is_present(folder))
      throw Error(folder, ": no such folder", Remedy("check --plugin-dir"));
    if (origin == PluginOrigin::bundled && !is_present(folder))
      throw Error(folder, ": no such folder", Remedy("install cowork-host again"));
    try {
      add_folder(folder, origin, found);
    } catch (const Error &error) {
      if (origin == PluginOrigin::bundled) throw;
      found.warnings.push_back(Report::warning(error.problem()));
      found.complete = false;
    }
  }
  std::ranges::sort(found.plugins, {},
                    [](const PluginFile &plugin) { return std::pair(!plugin.is_bundled(), plugin.id); });
  return found;
}

}  // namespace cowork
