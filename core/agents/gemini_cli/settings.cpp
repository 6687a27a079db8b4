#include <ranges>

#include "../coding/connectors.hpp"
#include "base/digest.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "embedded/gemini_cli.hpp"
#include "gemini_cli.hpp"

namespace cowork::gemini_cli {
namespace {

using coding::FileReader;

Path own_home(const coding::Surroundings &around) { return around.moved_by("GEMINI_CLI_HOME", around.home); }

void settle_trust(GeminiCli &gemini, const FileReader &reader) {
  const auto &around = gemini.around;
  const auto file =
      reader.file(around.moved_by("GEMINI_CLI_TRUSTED_FOLDERS_PATH", gemini.folder / "trustedFolders.json"),
                  Scope::user, parse_settings, FileReader::OnFault::stops);
  std::optional<size_t> longest;
  for (const auto [written, level] : (file ? JsonView(file->values) : JsonView()).members()) {
    const Path named = real_path(resolve_path(written, around.project));
    const Path folder = level.text() == "TRUST_PARENT" ? named.parent_path() : named;
    if (!lies_in(around.project, folder) || named.native().size() < longest) continue;
    longest = named.native().size();
    gemini.is_trusted = is_one_of(level.text(), {"TRUST_FOLDER", "TRUST_PARENT"});
    gemini.is_trusted_exactly = gemini.is_trusted && named == around.project;
  }
  if (gemini["security.folderTrust.enabled"].is_false() || environment_variable("GEMINI_CLI_TRUST_WORKSPACE") == "true")
    gemini.is_trusted = true;
}

bool is_on_in(const Path &project, JsonView overrides) {
  bool is_on = true;
  for (const std::string &written : overrides.strings()) {
    std::string_view folder = written;
    const bool switches_on = !folder.starts_with('!');
    const bool has_sub_folders = folder.ends_with('*');
    folder = folder.substr(switches_on ? 0 : 1, folder.size() - (switches_on ? 0 : 1) - (has_sub_folders ? 1 : 0));
    const Path place = real_path(resolve_path(folder, "/"));
    if (has_sub_folders ? lies_in(project, place) : project == place) is_on = switches_on;
  }
  return is_on;
}

std::vector<Extension> read_extensions(const GeminiCli &gemini, const FileReader &reader) {
  std::vector<Extension> extensions;
  const Json enablement = reader.values(gemini.folder / "extensions/extension-enablement.json");
  for (Path folder : reader.entries(gemini.folder / "extensions")) {
    if (const Json install = reader.values(folder / ".gemini-extension-install.json"); install["type"].text() == "link")
      folder = install["source"].text();
    auto manifest = reader.file(folder / "gemini-extension.json", Scope::extension);
    if (!manifest || !manifest->values["name"].is_string()) continue;
    const std::string name = manifest->values["name"].string();
    if (is_on_in(gemini.around.project, enablement[name]["overrides"]))
      extensions.push_back(
          {clip(name, 60), folder, std::move(*manifest), reader.file(folder / "hooks/hooks.json", Scope::extension)});
  }
  return extensions;
}

/// Only the nearest is loaded.
Environment read_env_file(GeminiCli &gemini, const FileReader &reader) {
  std::vector<Path> folders = gemini.is_trusted ? gemini.around.all_folders() : std::vector<Path>();
  folders.insert(folders.begin(), gemini.home);
  for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder) {
    for (const Path &file : {*folder / ".gemini/.env", *folder / ".env"}) {
      // A Python environment is often a folder of this name.
      if (!reader.exists(file) || is_folder(file)) continue;
      Environment variables;
      static_cast<void>(reader.values(file, [&](std::string_view text) {
        variables = parse_env_file(text);
        return Json();
      }));
      std::erase_if(variables,
                    [](const auto &entry) { return !GeminiCli::facts()["variables"][entry.first].exists(); });
      for (const auto &[name, value] : variables) {
        const std::string_view kind = GeminiCli::facts()["variables"][name].text();
        if (kind != "harmless") gemini.other_settings.push_back({"env." + name, kind, value, {file}});
      }
      return variables;
    }
  }
  return {};
}

void warn_of_what_is_ignored(GeminiCli &gemini, const FileReader &reader) {
  coding::warn_of_ignored_keys(GeminiCli::facts(), gemini);
  for (const SettingsFile &file : gemini.settings) {
    for (const std::string &key : GeminiCli::facts()["lists"].strings()) {
      if (const JsonView value = coding::at_path(file.values, key); !value.is_null() && !value.is_array())
        gemini.warn(file.path, ": ", key, " is not a list, so the card takes no account of it",
                    Remedy("put [ ] around it"));
    }
  }
  const Path own = gemini.around.project / ".gemini";
  if (own != gemini.folder && reader.exists(own / "extensions"))
    gemini.warn(own / "extensions", ": Gemini CLI ignores a project's extensions",
                Remedy("install them with gemini extensions"));
  const auto is_loaded = [&](const Policy &policy) { return lies_in(policy.origin.file, own / "policies"); };
  if (own != gemini.folder && !reader.entries(own / "policies", ".toml").empty() &&
      std::ranges::none_of(gemini.policies, is_loaded))
    gemini.warn(own / "policies", ": Gemini CLI ignores a project's policies",
                Remedy("move them to ", gemini.folder / "policies"));
  if (gemini.is_trusted) return;
  const auto has_more = [](const SettingsFile &file) {
    return file.values["mcpServers"].size() + file.values["hooks"].size() > 0;
  };
  const bool adds_more =
      (own != gemini.folder && reader.exists(own)) || reader.exists(gemini.around.project / ".agents/skills") ||
      std::ranges::any_of(gemini.settings, has_more) ||
      is_one_of(gemini["general.defaultApprovalMode"].text(), {"auto_edit"}) ||
      std::ranges::any_of(gemini.extensions,
                          [&](const Extension &extension) { return has_more(extension.manifest) || extension.hooks; });
  if (adds_more) gemini.note_that_trust_adds_more();
}

}  // namespace

JsonView GeminiCli::facts() {
  static const Json table = parse_json(embedded::gemini_cli);
  return table;
}

std::vector<Path> GeminiCli::signs(const coding::Surroundings &around) {
  return {own_home(around) / ".gemini", around.project / ".gemini", around.project / "GEMINI.md"};
}

Json parse_settings(std::string_view text) { return parse_json(text, {JsonSyntax::with_only_comments}); }

logs::Places GeminiCli::log_places(const coding::Surroundings &around) {
  const Path own = own_home(around) / ".gemini";
  std::vector<logs::Place> places;
  Json projects;
  for (const FolderEntry &entry : list_folder(own / "tmp").value_or(std::vector<FolderEntry>())) {
    const Path folder = own / "tmp" / entry.name;
    if (!is_folder(folder / "chats")) continue;
    std::string project(trim(read_file_start(folder / ".project_root", limits::log_name_bytes).value_or("")));
    if (project.empty() && projects.is_null())
      projects = try_parse_json(read_file(own / "projects.json", limits::import_bytes).value_or("")).value_or(Json());
    // Older versions name the folder by a hash of the project's path.
    for (const auto [path, slug] : projects["projects"].members()) {
      if (project.empty() && (slug.text() == entry.name || sha256_hex(path) == entry.name)) project = path;
    }
    places.push_back({folder / "chats", project});
  }
  return {own, places};
}

GeminiCli::GeminiCli(const Path &project, const Watch &watch)
    : Configuration(project, "Gemini CLI", watch), home(own_home(around)) {
  const FileReader reader(*this, watch);
  folder = home / ".gemini";
  managed = coding::managed_folder("gemini-cli", "GeminiCli");
  const auto add = [&](const Path &path, Scope scope) {
    reader.add_settings(path, scope, parse_settings, FileReader::OnFault::stops);
  };
  const Path system_file = around.moved_by("GEMINI_CLI_SYSTEM_SETTINGS_PATH", managed / "settings.json");
  add(around.moved_by("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", system_file.parent_path() / "system-defaults.json"),
      Scope::defaults);
  add(folder / "settings.json", Scope::user);
  add(system_file, Scope::system);
  // The project's own settings have no say in whether it is trusted.
  settle_trust(*this, reader);
  if (is_trusted) add(around.project / ".gemini/settings.json", Scope::project);
  std::ranges::stable_sort(settings, {}, &SettingsFile::scope);

  enablement = reader.file(folder / "mcp-server-enablement.json", Scope::user);
  extensions = read_extensions(*this, reader);
  env_file = read_env_file(*this, reader);
  policies = read_policies(*this, reader);
  warn_of_what_is_ignored(*this, reader);
}

std::string GeminiCli::variable(const std::string &variable_name) const {
  const std::string value = environment_variable(variable_name);
  return value.empty() && env_file.contains(variable_name) ? env_file.at(variable_name) : value;
}

Known<ModelChoice> GeminiCli::model() const {
  const std::string by_variable = variable("GEMINI_MODEL");
  const std::string chosen = clip(by_variable.empty() ? (*this)["model.name"].text_or("auto") : by_variable, 200);
  const std::string_view sign_in = (*this)["security.auth.selectedType"].text_or("gemini-api-key");
  const JsonView alias = facts()["aliases"][chosen];
  ModelChoice::Entry entry{
      sign_in == "vertex-ai" ? "google-vertex" : "gemini",
      std::string(sign_in == "gemini-api-key" ? alias["with_key"].text_or(alias["model"].text_or(chosen))
                                              : alias["model"].text_or(chosen))};
  if (!variable("GOOGLE_GEMINI_BASE_URL").empty())
    entry.why_unpriced = "its requests go to another address, whose prices are not known";
  entry.is_router = chosen.starts_with("auto");
  if (entry.is_router) entry.why_unpriced = "a router picks a model for each prompt";
  if (sign_in == "oauth-personal") {
    entry.is_subscription = true;
    entry.why_unpriced = "a Google account has a quota, and is not billed by the token";
  }
  return {ModelChoice{{entry}}};
}

Known<std::vector<ConnectorDefinition>> GeminiCli::connectors() const {
  std::vector<coding::ServerFile> files;
  files.reserve(extensions.size() + settings.size() + 1);
  for (const Extension &extension : extensions) files.push_back(server_file(*this, extension.manifest));
  for (const SettingsFile &file : settings) files.push_back(server_file(*this, file));
  if (enablement) files.push_back(server_file(*this, *enablement));
  auto known = connectors_in(*this, files);
  for (ConnectorDefinition &connector : known.value.value()) {
    connector.enabled = connector.enabled && is_trusted;
    hide_denied_tools(connector);
  }
  for (const std::string_view key : {"mcp.serverCommand", "tools.discoveryCommand"}) {
    if ((*this)[key].text().empty()) continue;
    known.lacks({"A command in the settings adds tools, which may be of any kind."},
                Problem("Gemini CLI's ", key, " adds tools that no file lists",
                        Remedy("describe them under [plugins.builtin-tools]")));
  }
  return known;
}

}  // namespace cowork::gemini_cli
