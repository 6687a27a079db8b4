#pragma once

#include "base/json.hpp"
#include "plugins/discovery.hpp"
#include "profile/locate.hpp"
#include "profile/state.hpp"

namespace cowork {

/// The command line's say in where things are; each may be empty.
struct Places {
  std::string user_data_dir, profile, cowork_dir, config, state_dir;
  std::vector<std::string> plugin_dirs;
};

/// Empty if there is neither a profile nor --state-dir.
Path state_folder_for(const Places &places, const Path &profile);

/// What one run works with: the folders, the config, and the plugin files, none of them loaded yet.
struct Setup {
  /// Throws if a named path is missing or the config is wrong.
  explicit Setup(const Places &places);
  /// Only the bundled plugins, with no profile or config.
  Setup() { find_plugins({}); }

  Dependencies rests_on;
  ProfileLocation profile;
  Installation installation;
  Path state_dir;
  Path config_file;  // empty if there is none
  Json config;
  Json config_lines;
  std::vector<PluginFile> plugins;
  bool found_all_plugins = true;
  std::vector<std::string> warnings;

  [[nodiscard]] StateFolder state() const { return {state_dir, profile.folder}; }
  [[nodiscard]] bool describes_cowork() const { return !config["cowork"]["enabled"].is_false(); }
  [[nodiscard]] bool has_database() const;
  [[nodiscard]] JsonView config_of(const PluginFile &plugin) const { return config["plugins"][plugin.id]; }
  [[nodiscard]] std::vector<PluginFile> enabled_plugins() const;
  [[nodiscard]] Path config_path(std::string_view written) const;

 private:
  void read_config(const std::string &named);
  void find_plugins(const std::vector<std::string> &plugin_dirs);
};

}  // namespace cowork
