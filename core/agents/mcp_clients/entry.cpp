#include "base/digest.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "dialects.hpp"

namespace cowork::mcp_clients {
namespace {

VariableRules::Unset unset_rule(JsonView word) {
  using enum VariableRules::Unset;
  return word.text() == "empty" ? empty : word.text() == "as written" ? as_written : refused;
}

VariableRules variable_rules(const Server &server) {
  const ClientFile &file = *server.file;
  VariableRules rules{.forms = server.rule("variables").strings(), .unset = unset_rule(server.rule("unset"))};
  rules.unset_in_settings =
      server.rule("unset_in_settings").exists() ? unset_rule(server.rule("unset_in_settings")) : rules.unset;
  if (file.is_guessed && rules.has("${V}")) {
    // Several clients have files of this shape.
    rules = {.forms = VariableRules::own().forms};
    if (server.rule("variables").lists("$V")) rules.forms.emplace_back("$V");
  }
  const Path folder = real_path(file.path.parent_path());
  if (rules.has("{file:P}")) rules.file_base = folder;
  if (file.scope == Scope::extension)
    rules.fixed = {{file.client_name() == "Claude Code" ? "CLAUDE_PLUGIN_ROOT" : "extensionPath", folder}, {"/", "/"}};
  for (const auto &[name, value] : file.variables) rules.fixed[name] = value;
  return rules;
}

Path working_folder(const Server &server) {
  if (!server.project.empty()) return server.project;
  if (server.rule("starts_at_home").is_true() && !server.file->is_guessed) return {};
  const Path folder = server.file->path.lexically_normal().parent_path();
  return real_path(folder.filename().native().starts_with('.') ? folder.parent_path()
                                                               : server.file->path.parent_path());
}

std::string pointer_to(const Server &server) {
  std::string pointer;
  for (const std::string_view key : split(server.root, '.')) {
    if (!key.empty())
      pointer = json_pointer(pointer, key == "*" ? git_root(server.project).value_or(server.project).native() : key);
  }
  return json_pointer(pointer, server.key);
}

Json other_keys_of(JsonView entry) {
  Json rest = Json::object();
  for (const auto [key, value] : entry.members()) {
    const bool is_of_the_connection =
        is_one_of(key, {"command", "args", "cwd", "env", "environment", "env_vars", "envFile", "type", "url", "httpUrl",
                        "serverUrl", "headers", "http_headers", "env_http_headers", "bearer_token_env_var"});
    if (!is_of_the_connection) rest.add(key, value);
  }
  return rest;
}

void read_tool_lists(const Server &server, ToolFilter &filter, std::vector<std::string> &ignored) {
  const auto counts = [&](std::string_view rule, const char *key) {
    if (!server.entry[key].is_array()) return false;
    if (server.file->is_guessed || server.rule(rule).text() == key) return true;
    if (rule == "only" || server.entry[key].size() > 0) ignored.emplace_back(key);
    return false;
  };
  for (const auto *key : {"enabled_tools", "includeTools"}) {
    if (!counts("only", key)) continue;
    filter.rules.push_back({"*", false});
    for (const std::string &tool : server.entry[key].strings()) {
      // For Gemini CLI, name(anything) counts as name.
      const size_t name_end = key == std::string_view("includeTools") ? tool.find('(') : std::string::npos;
      filter.rules.push_back({glob_for(tool.substr(0, name_end)), true});
    }
  }
  for (const auto *key : {"disabled_tools", "excludeTools", "disabledTools"}) {
    for (const std::string &tool : counts("hidden", key) ? server.entry[key].strings() : std::vector<std::string>())
      filter.rules.push_back({server.rule("hidden_are_globs").is_true() ? tool : glob_for(tool), false});
  }
}

}  // namespace

bool is_meant_to_be_off(JsonView entry) { return entry["enabled"].is_false() || entry["disabled"].is_true(); }

void define_connector(Server &server, std::vector<Report> &reports) {
  const ClientFile &file = *server.file;
  const JsonView entry = server.entry;
  ConnectorDefinition &connector = server.connector;
  connector = {.id = clip(concat(file.name_prefix, server.key)),
               .name = clip(concat(file.name_prefix, server.key), 120),
               .client = std::string(file.client_name()),
               .origin = {file.path, pointer_to(server)},
               .merged_from = server.merged_from,
               .project = server.project};
  if (connector.id.empty()) throw Error("it has no name");
  const std::string place = concat(file.path, ": connector \"", connector.name, "\": ");

  std::vector<std::string> ignored;
  for (const auto &[flag, off] : {std::pair{"enabled", false}, {"disabled", true}}) {
    const bool counts = file.is_guessed || server.rule("switches").lists(flag);
    if (counts && !entry[flag].is_null() && !entry[flag].boolean())
      throw Error("its \"", flag, "\" must be true or false, without quotes");
    if (entry[flag].boolean() != off && entry[flag].text() != (off ? "true" : "false")) continue;
    if (counts) {
      connector.enabled = false;
    } else {
      ignored.emplace_back(flag);
      connector.starts_only_if_named = "its entry is meant to switch it off";
    }
  }
  read_tool_lists(server, connector.filter, ignored);

  Connection connection = read_connection(entry);
  // Zed's extensions bring their own command.
  if (!connection.is_given() && !entry["settings"].exists() && connector.enabled)
    throw Error("it has neither a command nor a url");
  if (const Problem reason = connector.client == "Claude Code" ? why_claude_ignores(server) : Problem();
      !reason.empty()) {
    reports.push_back(Report::warning(place, reason));
    connector.enabled = false;
    server.gives_way = true;
  }
  if (connector.client == "Claude Code" && !file.is_guessed && std::exchange(connection.cwd, std::nullopt))
    ignored.emplace_back("cwd");
  connection.folder = working_folder(server);
  connection.variables = variable_rules(server);
  connection.splits_command = server.rule("splits_command").is_true();
  for (const auto [key, seconds] : server.rule("timeouts").members()) {
    const double timeout_s = entry[key].number().value_or(0) * seconds.number().value_or(0);
    if (timeout_s > 0) connection.timeout_s = std::min(timeout_s, 3600.0);
  }
  connector.reach_by(std::move(connection));
  connector.other_keys = other_keys_of(entry);
  connector.place_mark =
      sha256_hex(concat(real_path(file.path.parent_path()) / file.path.filename(), '\n', server.project));

  if (ignored.empty() || !connector.enabled) return;
  reports.push_back(Report::warning(place, connector.client, " ignores \"", join(ignored, "\" and \""), '"',
                                    connector.starts_only_if_named.empty() ? " here" : ", so the connector is on",
                                    Remedy("remove that, and use ", connector.client, "'s own setting")));
}

}  // namespace cowork::mcp_clients
