#include "client_file.hpp"

#include <fnmatch.h>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/toml.hpp"
#include "base/unicode.hpp"
#include "dialects.hpp"
#include "embedded/clients.hpp"

namespace cowork::mcp_clients {
namespace {

/// ~/.claude.json also holds keys, and megabytes of history.
bool is_needed(std::span<const std::string_view> keys) {
  if (keys.size() == 3 && keys[0] == "projects")
    return is_one_of(keys[2], {"mcpServers", "disabledMcpServers", "disabledMcpjsonServers"});
  return keys.size() > 1 || contains(ascii_lower(keys[0]), "mcp") ||
         is_one_of(keys[0], {"servers", "context_servers", "projects", "permissions", "permission", "tools", "agent",
                             "disable_ai", "allowManagedPermissionRulesOnly"});
}

bool is_only_for_mcp(const ClientFile &file) { return contains(file.path.filename().native(), "mcp"); }

Json read_document(const ClientFile &file) {
  const bool is_toml = file.path.extension() == ".toml";
  const auto text = read_file(file.path, is_toml ? limits::config_bytes : limits::import_bytes);
  if (!text) throw Error("no such file", Remedy("check [plugins.mcp] import"));
  if (is_toml) return parse_toml(*text);
  if (file.client_name() == "Claude Code" && is_claude_settings(file))
    return at_place("Claude Code ignores the whole file", [&] { return parse_claude_settings(*text); });
  // Such a file may have servers' names for keys.
  const bool keeps_all = is_only_for_mcp(file);
  return parse_json(*text, {.syntax = JsonSyntax::with_comments, .wants = keeps_all ? nullptr : is_needed});
}

Scope scope_named(std::string_view name) {
  constexpr std::array names = {"defaults", "extension", "user", "project", "local", "system"};
  return static_cast<Scope>(std::ranges::find(names, name) - names.begin());
}

void place_by_path(ClientFile &file) {
  // A link in the usual place may lead into a folder of dotfiles, so only its folder is resolved.
  const Path folder = real_path(file.path.parent_path());
  for (const JsonView client : clients().items()) {
    for (const JsonView row : client["files"].items()) {
      const auto fits = [&](const Path &path) { return fnmatch(row.at(0).string().c_str(), path.c_str(), 0) == 0; };
      if (file.client.exists() || (!fits(file.path.lexically_normal()) && !fits(folder / file.path.filename())))
        continue;
      file.client = client;
      file.scope = scope_named(row.at(1).text());
    }
  }
  // CLAUDE_CONFIG_DIR may be any folder.
  if (!file.client.exists() && file.is_named("settings.json") && is_present(folder / ".claude.json"))
    file.client = clients().find("name", "Claude Code");
  if (file.scope != Scope::project) return;
  const Path written = file.path.lexically_normal().parent_path();
  const bool in_dot_folder = written.filename().native().starts_with('.') && !file.is_named(".mcp.json");
  file.project = in_dot_folder ? real_path(written.parent_path()) : folder;
  const bool is_the_users = in_dot_folder && !home_folder().empty() && file.project == real_path(home_folder());
  // Codex's plugins have a file of this name too, and other rules for it.
  file.is_guessed = file.is_named(".mcp.json") && is_folder(folder / ".codex-plugin");
  const bool is_a_plugins = file.is_guessed || (file.is_named(".mcp.json") && is_folder(folder / ".claude-plugin"));
  if (!is_the_users && !is_a_plugins) return;
  file.scope = is_the_users ? Scope::user : Scope::extension;
  file.project.clear();
}

struct Root {
  std::string_view path;
  JsonView servers;
  std::string_view project;
};

void follow(JsonView node, std::string_view rest, Root root, std::vector<Root> &roots) {
  if (rest.empty()) {
    root.servers = node;
    if (node.is_object() || node.size() > 0 || !node.text().empty()) roots.push_back(root);
    return;
  }
  const std::string_view step = rest.substr(0, rest.find('.'));
  rest.remove_prefix(std::min(rest.size(), step.size() + 1));
  for (const auto [key, value] : node.members()) {
    if (step == "*") root.project = key;
    if (step == "*" || step == key) follow(value, rest, root, roots);
  }
}

std::vector<Root> roots_in(JsonView document, JsonView client) {
  std::vector<Root> roots;
  for (const JsonView path : client["roots"].items()) follow(document, path.text(), {path.text()}, roots);
  return roots;
}

bool is_an_entry(JsonView entry) { return entry["command"].exists() || entry["url"].exists(); }

/// A plugin's .mcp.json may hold its servers with no root around them.
bool has_bare_servers(const ClientFile &file) {
  if (!file.is_named(".mcp.json") || file.document["mcpServers"].exists()) return false;
  for (const JsonMember member : file.document.members()) {
    if (is_an_entry(member.value)) return true;
  }
  return false;
}

/// Servers in a place where the client does not look may be another client's, so they must not pass for none.
void refuse_unread_servers(const ClientFile &file) {
  const auto roots = roots_in(file.document, file.client);
  for (const Root &root : roots) {
    if (!root.servers.is_object())
      throw Error(root.path, " must be an object", Remedy("put each server under its name"));
  }
  if (!roots.empty() || !is_only_for_mcp(file) || has_bare_servers(file)) return;
  for (const auto [key, value] : file.document.members()) {
    bool holds_servers = is_an_entry(value);
    for (const JsonMember inner : value.members()) holds_servers = holds_servers || is_an_entry(inner.value);
    if (holds_servers)
      throw Error("\"", clip(key, 60), "\" is not where ", file.client_name(), " reads servers",
                  Remedy("put them under ", file.client["roots"].strings().back()));
  }
}

JsonView client_by_shape(JsonView document) {
  const auto named = [](std::string_view name) { return clients().find("name", name); };
  if (document["mcp"]["allowed"].is_array() || document["mcp"]["excluded"].is_array()) return named("Gemini CLI");
  // VS Code's settings have the same root, but one command and not a list.
  for (const JsonMember server : document["mcp"]["servers"].members()) {
    if (server.value["command"].is_array() || server.value["type"].text() == "remote") return named("OpenCode");
  }
  for (const JsonView client : clients().items()) {
    if (!roots_in(document, client).empty()) return client;
  }
  return has_claude_switches(document) ? named("Claude Code") : JsonView();
}

/// Any .toml is taken for Codex's, and people also put one client's servers under another's file name.
void settle_client(ClientFile &file) {
  if (!roots_in(file.document, file.client).empty() || has_bare_servers(file)) return;
  const JsonView by_shape = client_by_shape(file.document);
  if (file.client.exists() && roots_in(file.document, by_shape).empty()) return;
  if (!by_shape.exists())
    throw Error("it has no mcpServers, servers, mcp_servers, mcp or context_servers", Remedy("is it an MCP config?"));
  file.client = by_shape;
  file.is_guessed = true;
}

}  // namespace

JsonView clients() {
  static const Json table = parse_json(embedded::clients);
  return table["client"];
}

ClientFile read_client_file(const Path &path) {
  ClientFile file{path};
  place_by_path(file);
  try {
    file.document = read_document(file);
    settle_client(file);
    refuse_unread_servers(file);
  } catch (const Error &error) {
    file.fault = Problem(error.problem().cause.starts_with(path.native()) ? "" : concat(path, ": "), error.problem());
    file.document = Json();
  }
  for (const auto [folder, settings] : file.document["projects"].members()) {
    if (!folder.empty() && settings.size() > 0) file.project_settings.emplace(real_path(folder), settings);
  }
  return file;
}

std::vector<Server> servers_in(const ClientFile &file) {
  std::vector<Server> servers;
  if (file.is_named("requirements.toml")) return servers;
  const auto roots =
      has_bare_servers(file) ? std::vector<Root>{{"", file.document}} : roots_in(file.document, file.client);
  for (const Root &root : roots) {
    const bool is_local = !root.project.empty();
    for (const auto [key, entry] : root.servers.members()) {
      // OpenCode's older root also holds its newer one, and that version's settings.
      if (root.path == "mcp" && roots.size() > 1 && !is_an_entry(entry) && !entry["enabled"].exists()) continue;
      servers.push_back({&file, root.path, is_local ? Scope::local : file.scope,
                         is_local ? real_path(root.project) : file.project, key, entry});
    }
  }
  return servers;
}

}  // namespace cowork::mcp_clients
