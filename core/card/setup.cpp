#include "card/setup.hpp"

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/own_files.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "card/schemas.hpp"
#include "embedded/config_schema.hpp"
#include "plugins/job.hpp"
#include "profile/database.hpp"

namespace cowork {

Path state_folder_for(const Places &places, const Path &profile) {
  if (!places.state_dir.empty()) return resolve_path(places.state_dir, {});
  return profile.empty() ? profile : profile / "cowork-host/state";
}

Setup::Setup(const Places &places)
    : profile(locate_profile(places.user_data_dir, places.profile, rests_on)),
      state_dir(state_folder_for(places, profile.folder)) {
  read_config(places.config);
  if (describes_cowork()) {
    const std::string_view configured = config["cowork"]["install_dir"].text();
    Path named = configured.empty() ? Path() : config_path(configured);
    if (!places.cowork_dir.empty()) named = resolve_path(places.cowork_dir, {});
    installation = locate_installation(named, rests_on);
  }
  find_plugins(places.plugin_dirs);
}

void Setup::read_config(const std::string &named) {
  if (named.empty() && profile.folder.empty()) return;
  const Path file = named.empty() ? profile.folder / "cowork-host/config.toml" : resolve_path(named, {});
  rests_on.add(file);
  const auto text = read_file(file, limits::config_bytes);
  if (!text && !named.empty()) throw Error(file, ": no such file; check --config");
  // Without it, skills that the config hides would come back onto the card.
  if (!text && std::filesystem::is_symlink(file)) throw Error(file, ": the link leads nowhere; mend or remove it");
  if (!text) return;

  config_file = file;
  config = at_place(file.native(), [&] { return parse_toml(*text, &config_lines); });
  check_config(Schema(embedded::config_schema), config, "", file, config_lines);
  const auto fault = [&](std::string_view pointer, std::string_view problem) {
    return Error(file, ':', config_lines[pointer].integer().value_or(0), ": ", problem);
  };
  if (!describes_cowork() && !config["card"]["name"].exists()) {
    throw fault("/cowork/enabled",
                "with cowork.enabled = false the card is another agent's; give it a name under [card]");
  }
  if (const JsonView url = config["card"]["documentation_url"]; url.exists() && !is_web_url(url.text())) {
    throw fault("/card/documentation_url",
                "card.documentation_url must start with https:// or http:// and have no spaces");
  }
}

void Setup::find_plugins(const std::vector<std::string> &plugin_dirs) {
  std::vector<PluginFolder> folders = {{private_library_folder() / "plugins", Origin::bundled}};
  for (const std::string &folder : plugin_dirs) folders.push_back({resolve_path(folder, {}), Origin::plugin_dir});
  if (!profile.folder.empty()) folders.push_back({profile.folder / "cowork-host/plugins", Origin::profile});
  Discovery found = discover_plugins(folders, rests_on);
  plugins = std::move(found.plugins);
  warnings = std::move(found.warnings);
  found_all_plugins = found.complete;

  std::vector<std::string> ids;
  ids.reserve(plugins.size());
  for (const PluginFile &plugin : plugins) ids.push_back(plugin.id);
  for (const JsonMember table : config["plugins"].members()) {
    const std::string nearest = nearest_name(table.key, ids);
    if (nearest == table.key) continue;
    warnings.push_back(
        concat(config_file, ':', config_lines[json_pointer("/plugins", table.key)].integer().value_or(0),
               ": there is no plugin \"", table.key, "\"; ",
               nearest.empty() ? "install it or remove its table" : "did you mean \"" + nearest + "\"?"));
  }
}

bool Setup::has_database() const { return describes_cowork() && Database::exists_in(profile.folder); }

std::vector<PluginFile> Setup::enabled_plugins() const {
  std::vector<PluginFile> enabled = plugins;
  std::erase_if(enabled, [&](const PluginFile &plugin) { return config_of(plugin)["enabled"].is_false(); });
  return enabled;
}

Path Setup::config_path(std::string_view written) const { return resolve_path(written, config_file.parent_path()); }

}  // namespace cowork
