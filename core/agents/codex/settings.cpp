#include <cstring>

#include "../coding/connectors.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "codex.hpp"
#include "embedded/codex.hpp"

namespace cowork::codex {
namespace {

using coding::FileReader;

Path own_folder(const coding::Surroundings &around) { return around.moved_by("CODEX_HOME", around.home / ".codex"); }

void add_config(Codex &codex, const Path &path, Scope scope, const FileReader &reader) {
  const auto parse = [&](std::string_view text) {
    Json values = parse_toml(text);
    for (const std::string &key : Codex::facts()["ignored_in_a_project"].strings()) {
      if (scope != Scope::project || !values[key].exists()) continue;
      values.take(key);
      codex.warn(path, ": Codex ignores \"", key, "\" in a project", Remedy("remove it, or set it in your own config"));
    }
    if (values["profile"].exists())
      throw Error("it no longer takes \"profile\"", Remedy("remove that, and use codex -p"));
    for (const auto [key, choices] : Codex::facts()["choices"].members()) {
      if (values[key].is_string() && !choices.lists(values[key].text()))
        throw Error("it does not take the ", key, " \"", clip(values[key].text(), 60), '"',
                    Remedy("write one of ", join(choices.strings(), ", ")));
    }
    return values;
  };
  reader.add_settings(path, scope, parse, FileReader::OnFault::stops);
}

std::string trust_level_of(const Codex &codex) {
  std::string level;
  for (const SettingsFile &file : codex.settings) {
    const JsonView projects = file.values["projects"];
    JsonView entry = projects[codex.around.root.native()];
    for (const auto [folder, other] : projects.members()) {
      if (!entry.exists() && folder.starts_with('/') && real_path(folder) == codex.around.root) entry = other;
    }
    level = entry["trust_level"].text_or(level);
  }
  return level;
}

/// The hooks and rules that lie beside a config.
void add_beside(Codex &codex, const Path &folder, Scope scope, const FileReader &reader) {
  if (auto hooks = reader.file(folder / "hooks.json", scope)) codex.hook_files.push_back(std::move(*hooks));
  for (const Path &file : reader.entries(folder / "rules", ".rules")) {
    static_cast<void>(reader.values(file, [&](std::string_view text) {
      std::ranges::move(prefix_rules_in(text, file), std::back_inserter(codex.rules));
      return Json();
    }));
  }
}

std::optional<SettingsFile> servers_of(const Plugin &plugin, JsonView overrides, const FileReader &reader) {
  auto file =
      reader.file(resolve_path(plugin.manifest["mcpServers"].text_or(".mcp.json"), plugin.folder), Scope::extension);
  if (!file) return file;
  Json servers = Json::object();
  for (const auto [name, given] :
       (file->values["mcpServers"].exists() ? file->values["mcpServers"] : JsonView(file->values)).members()) {
    Json entry = overrides[name].exists() ? merged(given, overrides[name]) : Json(given);
    if (entry["cwd"].is_string()) entry.set("cwd", resolve_path(entry["cwd"].text(), plugin.folder));
    servers.add(name, std::move(entry));
  }
  file->values = Json::object({{"mcp_servers", std::move(servers)}});
  return file;
}

std::vector<Plugin> read_plugins(Codex &codex, const FileReader &reader) {
  Json tables = Json::object();
  Json without_project = Json::object();
  for (const SettingsFile &file : codex.settings) {
    if (!file.values["plugins"].is_object()) continue;
    tables = merged(tables, file.values["plugins"]);
    if (!file.is_the_projects()) without_project = merged(without_project, file.values["plugins"]);
  }
  std::vector<Plugin> plugins;
  for (const auto [id, table] : tables.members()) {
    if (table["enabled"].is_false() || codex["features.plugins"].is_false()) continue;
    const std::string name = clip(id.substr(0, id.rfind('@')), 60);
    const auto versions = reader.entries(codex.folder / "plugins/cache" / id.substr(id.rfind('@') + 1) / name);
    const auto highest = std::ranges::max_element(versions, is_lower_version,
                                                  [](const Path &folder) { return folder.filename().string(); });
    Json manifest = highest == versions.end() ? Json() : reader.values(*highest / ".codex-plugin/plugin.json");
    if (manifest.is_null()) {
      codex.findings.lacks({"This plugin is switched on and not installed. Once it is, it may bring tools.", name},
                           Problem("Codex's plugin ", clip(id, 120), " is switched on, and not installed",
                                   Remedy("install it, or remove its table")));
      continue;
    }
    Plugin &plugin = plugins.emplace_back(Plugin{clip(manifest["name"].text_or(name), 60), *highest, manifest,
                                                 !without_project[id].equals(table) || !without_project[id].exists()});
    plugin.servers = servers_of(plugin, table["mcp_servers"], reader);
  }
  return plugins;
}

}  // namespace

JsonView Codex::facts() {
  static const Json table = parse_json(embedded::codex);
  return table;
}

std::vector<Path> Codex::signs(const coding::Surroundings &around) {
  std::vector<Path> paths = each_of(around.folders_in_root(), [](const Path &place) { return place / ".codex"; });
  paths.insert(paths.begin(), own_folder(around));
  return paths;
}

logs::Places Codex::log_places(const coding::Surroundings &around) {
  const Path own = own_folder(around);
  return {own, {{own / "sessions"}, {own / "archived_sessions"}}};
}

Codex::Codex(const Path &project, const Watch &watch) : Configuration(project, "Codex", watch) {
  const FileReader reader(*this, watch);
  folder = own_folder(around);
  managed = coding::managed_folder("codex");
  reader.note_managed_preferences("com.openai.codex");
  add_config(*this, managed / "config.toml", Scope::defaults, reader);
  add_beside(*this, managed, Scope::system, reader);
  add_config(*this, folder / "config.toml", Scope::user, reader);
  add_beside(*this, folder, Scope::user, reader);

  trust_level = trust_level_of(*this);
  is_trusted = is_trusted_exactly = trust_level == "trusted";
  bool trust_adds_more = false;
  for (const Path &place : around.folders_in_root()) {
    const Path own = place / ".codex";
    if (own == folder) continue;
    if (is_trusted) {
      add_config(*this, own / "config.toml", Scope::project, reader);
      add_beside(*this, own, Scope::project, reader);
    }
    for (const auto *file : {"config.toml", "hooks.json", "rules"})
      trust_adds_more = (!is_trusted && reader.exists(own / file)) || trust_adds_more;
  }
  if (trust_adds_more) note_that_trust_adds_more();
  add_config(*this, managed / "managed_config.toml", Scope::system, reader);
  const auto toml = [](std::string_view text) { return parse_toml(text); };
  requirements = reader.file(managed / "requirements.toml", Scope::system, toml, FileReader::OnFault::stops)
                     .value_or(SettingsFile());
  plugins = read_plugins(*this, reader);
  coding::warn_of_ignored_keys(facts(), *this);
}

std::string Codex::within_requirements(std::string_view key, std::string_view wanted) const {
  const JsonView allowed = requirements.values[key];
  return std::string(allowed.size() == 0 || allowed.lists(wanted) ? wanted : allowed.at(0).text());
}

Known<std::vector<ConnectorDefinition>> Codex::connectors() const {
  std::vector<coding::ServerFile> files;
  for (const Plugin &plugin : plugins) {
    if (!plugin.servers) continue;
    SettingsFile file = *plugin.servers;
    Json servers = file.values["mcp_servers"];
    // A server of the config stands in for a plugin's, and is not merged with it.
    for (const SettingsFile &config : settings) {
      for (const JsonMember own : config.values["mcp_servers"].members()) servers.take(own.key);
    }
    file.values.set("mcp_servers", std::move(servers));
    files.push_back(server_file(*this, file));
    files.back().is_the_projects = files.back().is_the_projects || plugin.is_the_projects;
  }
  for (const SettingsFile &file : settings) files.push_back(server_file(*this, file));
  files.push_back(server_file(*this, requirements));
  return connectors_in(*this, files);
}

}  // namespace cowork::codex
