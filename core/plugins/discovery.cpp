#include "plugins/discovery.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/limits.hpp"

namespace cowork {

std::string_view origin_name(Origin origin) {
  if (origin == Origin::bundled) return "bundled";
  return origin == Origin::profile ? "profile" : "plugin-dir";
}

PluginFile PluginFile::at(const Path &path, Origin origin) {
  const std::string stem = path.stem();
  return {stem.starts_with("lib") && stem.size() > 3 ? stem.substr(3) : stem, path, origin};
}

std::vector<PluginFile> discover_plugins(const std::vector<PluginFolder> &folders, Dependencies &rests_on,
                                         std::vector<std::string> &warnings) {
  std::vector<PluginFile> plugins;
  size_t third_parties = 0;
  for (const auto &[folder, origin] : folders) {
    rests_on.add(folder);
    const auto entries = list_folder(folder);
    if (!entries && origin == Origin::plugin_dir) throw Error(folder, ": no such folder; check --plugin-dir");
    if (!entries && origin == Origin::bundled) throw Error(folder, ": no such folder; install cowork-host again");
    for (const FolderEntry &entry : entries.value_or(std::vector<FolderEntry>())) {
      if (!entry.name.ends_with(".so") || entry.name.starts_with('.')) continue;
      PluginFile plugin = PluginFile::at(folder / entry.name, origin);
      if (const auto first = std::ranges::find(plugins, plugin.id, &PluginFile::id); first != plugins.end()) {
        if (first->path == plugin.path) continue;
        warnings.push_back(
            concat(plugin.path, " is ignored, because ", first->path, " has the same id; rename or remove one"));
        continue;
      }
      if (!plugin.is_bundled() && ++third_parties > limits::third_party_plugins) {
        throw Error(folder, ": there are more than the limit of ", limits::third_party_plugins,
                    " plugins; remove some");
      }
      plugins.push_back(std::move(plugin));
    }
  }
  std::ranges::sort(plugins, {}, [](const PluginFile &plugin) { return std::pair(!plugin.is_bundled(), plugin.id); });
  return plugins;
}

}  // namespace cowork
