#pragma once

#include "agents/registry.hpp"
#include "plugins/discovery.hpp"

namespace cowork {

/// What one run works with: the agent's places, the config, and the plugin files, none of them loaded yet.
struct Setup {
  Places places;
  Config config;
  std::vector<PluginFile> plugins;
  std::vector<Report> warnings;
  /// Plugins whose sections are missing, by id. An empty id is for those that could not be looked for.
  std::vector<std::pair<std::string, Gap>> missing_plugins;

  [[nodiscard]] StateFolder state() const { return places.state(); }
  [[nodiscard]] JsonView config_of(const PluginFile &plugin) const { return config["plugins"][plugin.id]; }
  [[nodiscard]] bool is_enabled(const PluginFile &plugin) const { return !config_of(plugin)["enabled"].is_false(); }

  enum class Which : uint8_t { all, bundled, third_party };
  [[nodiscard]] std::vector<PluginFile> enabled_plugins(Which which = Which::all) const;
};

/// Throws if a named path is missing or the config is wrong. The config may have a table for
/// `expected_plugin`, which is not installed yet.
Setup load_setup(const GlobalOptions &options, const Watch &watch = unwatched, std::string_view expected_plugin = {});

/// Only the bundled plugins, with no agent or config.
Setup bare_setup();

}  // namespace cowork
