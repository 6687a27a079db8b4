#include "plugins/discovery.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/limits.hpp"

namespace cowork {
namespace {

void add_folder(const Path &folder, Origin origin, Discovery &found) {
  for (const FolderEntry &entry : list_folder(folder).value_or(std::vector<FolderEntry>())) {
    if (!entry.name.ends_with(".so") || entry.name.starts_with('.')) continue;
    PluginFile plugin = PluginFile::at(folder / entry.name, origin);
    if (const auto first = std::ranges::find(found.plugins, plugin.id, &PluginFile::id); first != found.plugins.end()) {
      if (first->path == plugin.path) continue;
      found.warnings.push_back(
          concat(plugin.path, " is ignored, because ", first->path, " has the same id; rename or remove one"));
      continue;
    }
    const size_t bundled = static_cast<size_t>(std::ranges::count_if(found.plugins, &PluginFile::is_bundled));
    if (found.plugins.size() - bundled == limits::third_party_plugins) {
      throw Error(folder, ": plugins past the limit of ", limits::third_party_plugins, " are ignored; remove some");
    }
    found.plugins.push_back(std::move(plugin));
  }
}

}  // namespace

std::string_view origin_name(Origin origin) {
  if (origin == Origin::bundled) return "bundled";
  return origin == Origin::profile ? "profile" : "plugin-dir";
}

PluginFile PluginFile::at(const Path &path, Origin origin) {
  const std::string stem = path.stem();
  return {stem.starts_with("lib") && stem.size() > 3 ? stem.substr(3) : stem, path, origin};
}

Discovery discover_plugins(const std::vector<PluginFolder> &folders, Dependencies &rests_on) {
  Discovery found;
  for (const auto &[folder, origin] : folders) {
    rests_on.add(folder);
    if (origin == Origin::plugin_dir && !is_present(folder))
      throw Error(folder, ": no such folder; check --plugin-dir");
    if (origin == Origin::bundled && !is_present(folder))
      throw Error(folder, ": no such folder; install cowork-host again");
    try {
      add_folder(folder, origin, found);
    } catch (const Error &error) {
      if (origin == Origin::bundled) throw;
      found.warnings.emplace_back(error.what());
      found.complete = false;
    }
  }
  std::ranges::sort(found.plugins, {},
                    [](const PluginFile &plugin) { return std::pair(!plugin.is_bundled(), plugin.id); });
  return found;
}

}  // namespace cowork
