#include "card/setup.hpp"

#include "base/own_files.hpp"

namespace cowork {
namespace {

PluginFolder bundled_folder() { return {private_library_folder() / "plugins", PluginOrigin::bundled}; }

/// A table that is not used would leave the card short of what its author expects on it.
void check_plugin_tables(Setup &setup, std::string_view expected_plugin) {
  const auto ids = each_of(setup.plugins, &PluginFile::id);
  for (const JsonMember table : setup.config["plugins"].members()) {
    if (std::ranges::count(ids, table.key) > 0 || table.key == expected_plugin) continue;
    const Problem absent(setup.config.place_of(json_pointer("/plugins", table.key)), ": there is no plugin \"",
                         table.key, '"');
    if (const std::string meant = suggestion(table.key, ids); !meant.empty()) throw Error(absent, Remedy(meant));
    setup.warnings.push_back(Report::warning(absent, Remedy("install it or remove its table")));
    setup.missing_plugins.emplace_back(table.key, Gap{"The config names this plugin, and it is not installed."});
  }
}

}  // namespace

Setup load_setup(const GlobalOptions &options, const Watch &watch, std::string_view expected_plugin) {
  auto [places, config] = choose_agent(options, watch);
  std::vector<PluginFolder> folders = {bundled_folder()};
  for (const std::string &folder : options.values("plugin-dir"))
    folders.push_back({resolve_path(folder, {}), PluginOrigin::plugin_dir});
  if (!places.plugins_dir.empty()) folders.push_back({places.plugins_dir, PluginOrigin::profile});
  Discovery found = discover_plugins(folders, watch);

  Setup setup{std::move(places), std::move(config), std::move(found.plugins), std::move(found.warnings)};
  if (!found.complete) setup.missing_plugins.emplace_back("", Gap{"Some third-party plugins could not be looked for."});
  check_plugin_tables(setup, expected_plugin);
  return setup;
}

Setup bare_setup() { return {.plugins = discover_plugins({bundled_folder()}, unwatched).plugins}; }

std::vector<PluginFile> Setup::enabled_plugins(Which which) const {
  std::vector<PluginFile> enabled = plugins;
  std::erase_if(enabled, [&](const PluginFile &plugin) {
    return !is_enabled(plugin) || which == (plugin.is_bundled() ? Which::third_party : Which::bundled);
  });
  return enabled;
}

}  // namespace cowork
