#include <algorithm>

#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/schema.hpp"
#include "dialects.hpp"

namespace cowork::mcp_clients {
namespace {

constexpr std::array switch_lists = {"deniedMcpServers", "allowedMcpServers", "disabledMcpjsonServers"};

/// One wrongly typed key voids the whole file, and with it its denials.
constexpr std::string_view settings_schema = R"({"type": "object", "properties": {
  "deniedMcpServers": {"type": "array"}, "allowedMcpServers": {"type": "array"}, "disabledMcpjsonServers": {"type": "array"},
  "enabledMcpjsonServers": {"type": "array"}, "enableAllProjectMcpServers": {"type": "boolean"}, "model": {"type": "string"},
  "env": {"type": "object"}, "enabledPlugins": {"type": "object"}, "hooks": {"type": "object"},
  "statusLine": {"type": "object"}, "apiKeyHelper": {"type": "string"}, "outputStyle": {"type": "string"},
  "cleanupPeriodDays": {"type": "number"}, "disableAllHooks": {"type": "boolean"}, "includeCoAuthoredBy": {"type": "boolean"},
  "alwaysThinkingEnabled": {"type": "boolean"}, "allowManagedHooksOnly": {"type": "boolean"},
  "allowManagedPermissionRulesOnly": {"type": "boolean"},
  "sandbox": {"type": "object", "properties": {
    "enabled": {"type": "boolean"}, "autoAllowBashIfSandboxed": {"type": "boolean"}, "excludedCommands": {"type": "array"},
    "allowUnsandboxedCommands": {"type": "boolean"}, "network": {"type": "object"}, "filesystem": {"type": "object"}}},
  "permissions": {"type": "object", "properties": {
    "allow": {"type": "array"}, "ask": {"type": "array"}, "deny": {"type": "array"}, "defaultMode": {"type": "string"},
    "additionalDirectories": {"type": "array"}}}}})";

/// Up to the path, and from there on.
std::pair<std::string, std::string> origin_and_rest(const std::string &url) {
  const size_t scheme_end = url.find("://");
  const size_t path =
      std::min(url.find_first_of("/?#", scheme_end == std::string::npos ? 0 : scheme_end + 3), url.size());
  return {ascii_lower(url.substr(0, path)), url.substr(path)};
}

bool url_fits(const std::string &pattern, const std::string &url) {
  const auto [origin_pattern, path_pattern] = origin_and_rest(pattern);
  const auto [origin, path] = origin_and_rest(url);
  return glob_fits(glob_for(origin_pattern, "*"), origin) &&
         (path_pattern.empty() || glob_fits(glob_for(path_pattern, "*"), path.empty() ? "/" : path));
}

/// Judges one server by the entries of deniedMcpServers or allowedMcpServers.
struct Policy {
  std::vector<JsonView> entries;
  bool is_set = false;

  void add(JsonView list) {
    is_set = is_set || list.is_array();
    for (const JsonView entry : list.items()) entries.push_back(entry);
  }

  [[nodiscard]] bool has_name(std::string_view name) const {
    return std::ranges::any_of(entries, [&](JsonView entry) { return entry["serverName"].text() == name; });
  }

  /// Nothing if no entry is about the server's kind of connection.
  [[nodiscard]] std::optional<bool> has_connection(const Connection &connection) const {
    const auto filled = [&](const std::string &text) { return with_variables_filled(text, connection.variables); };
    std::vector<std::string> words = connection.args;
    words.insert(words.begin(), connection.command);
    std::optional<bool> found;
    for (const JsonView entry : entries) {
      if (connection.url.empty() && entry["serverCommand"].exists())
        found = found == true || each_of(entry["serverCommand"].strings(), filled) == each_of(words, filled);
      if (!connection.url.empty() && entry["serverUrl"].exists())
        found = found == true || url_fits(filled(entry["serverUrl"].string()), filled(connection.url));
    }
    return found;
  }
};

/// A plugin's server is plugin:PLUGIN:NAME in Claude Code's settings.
std::string full_name(const Server &server) {
  if (server.scope != Scope::extension || !server.file->name_prefix.empty())
    return concat(server.file->name_prefix, server.key);
  const Path folder = real_path(server.file->path.parent_path());
  std::string plugin = folder.filename();
  try {
    const auto manifest =
        read_json_file(folder / ".claude-plugin/plugin.json", limits::config_bytes, {JsonSyntax::foreign});
    if (manifest) plugin = (*manifest)["name"].text_or(plugin);
  } catch (const Error &) {  // NOLINT(bugprone-empty-catch): no rule then names the server, which hides nothing.
  }
  return concat("plugin:", plugin, ':', server.key);
}

/// Its settings for the server's own project. Those for one project say nothing of a server that all projects have.
JsonView own_project_in(const ClientFile &file, const Server &server) {
  if (file.project_settings.empty() || server.project.empty()) return {};
  auto found = file.project_settings.find(
      server.scope == Scope::local ? server.project : git_root(server.project).value_or(server.project));
  if (found == file.project_settings.end()) found = file.project_settings.find(server.project);
  return found == file.project_settings.end() ? JsonView() : found->second;
}

/// In any other file these keys mean nothing, or a repository could hide its own server.
JsonView settings_in(const ClientFile &file) {
  return file.is_guessed || is_claude_settings(file) ? JsonView(file.document) : JsonView();
}

void hide_denied_tools(const Files &files, const std::string &name, ToolFilter &filter) {
  const bool only_managed = std::ranges::any_of(files, [](const ClientFile *file) {
    return file->scope == Scope::system && file->document["allowManagedPermissionRulesOnly"].is_true();
  });
  const std::string whole_server = "mcp__" + as_identifier(name);
  for (const ClientFile *file : files) {
    if (only_managed && file->scope != Scope::system) continue;
    for (std::string rule : settings_in(*file)["permissions"]["deny"].strings()) {
      if (rule.ends_with("(*)")) rule.resize(rule.size() - 3);
      if (rule == whole_server) rule = "*";
      if (rule.starts_with("mcp__") || contains(rule, "*"))
        filter.rules.push_back({glob_for(rule, "*"), false, whole_server + "__"});
    }
  }
}

}  // namespace

bool is_claude_settings(const ClientFile &file) {
  return contains(file.path.filename().native(), "settings") ||
         file.path.parent_path().filename() == "managed-settings.d";
}

Json parse_claude_settings(std::string_view text) {
  Json settings = parse_json(text, {JsonSyntax::foreign});
  static const Schema schema(settings_schema);
  if (const auto violations = schema.violations(settings); !violations.empty())
    throw Error(violations.front().pointer, ' ', violations.front().problem);
  return settings;
}

bool has_claude_switches(JsonView document) {
  return document["projects"].is_object() || document["permissions"]["deny"].is_array() ||
         std::ranges::any_of(switch_lists, [&](const char *key) { return document[key].exists(); });
}

Problem why_claude_ignores(const Server &server) {
  if (server.file->is_guessed) return {};
  if (is_claude_settings(*server.file))
    return Problem("Claude Code ignores mcpServers in its settings", Remedy("move it to .mcp.json or ~/.claude.json"));
  if (server.entry["url"].exists() && !server.entry["type"].exists())
    return Problem("Claude Code ignores an entry that has a url and no type", Remedy("add \"type\": \"http\""));
  return {};
}

void apply_claude_code(const Files &files, Server &server) {
  ConnectorDefinition &connector = server.connector;
  const std::string name = full_name(server);
  const bool is_in_mcp_json = server.scope == Scope::project;
  Policy denied;
  Policy allowed;
  for (const ClientFile *file : files) {
    denied.add(settings_in(*file)["deniedMcpServers"]);
    allowed.add(settings_in(*file)["allowedMcpServers"]);
    const JsonView project = own_project_in(*file, server);
    const bool is_refused = is_in_mcp_json && (settings_in(*file)["disabledMcpjsonServers"].lists(name) ||
                                               project["disabledMcpjsonServers"].lists(name));
    const bool is_excluded = file->is_named("managed-mcp.json") && file->fault.empty() && server.scope != Scope::system;
    server.gives_way = server.gives_way || is_refused;
    if (is_refused || is_excluded || project["disabledMcpServers"].lists(name)) connector.enabled = false;
  }
  if (denied.has_name(name) || denied.has_connection(connector.connection) == true) connector.enabled = false;
  // Once the list has an entry for its kind of connection, a name no longer admits a server.
  if (allowed.is_set && !allowed.has_connection(connector.connection).value_or(allowed.has_name(name)))
    connector.enabled = false;
  hide_denied_tools(files, name, connector.filter);
}

}  // namespace cowork::mcp_clients
