#include "roster.hpp"

#include <algorithm>

#include "agents/mcp_import.hpp"
#include "base/unicode.hpp"

namespace cowork {
namespace {

using Connectors = std::vector<ConnectorDefinition>;

void add_imported(const Request &request, Connectors &connectors) {
  const auto files = imported_files(request);
  if (files.empty()) return;
  for (const Path &file : files) request.watch(file);
  for (ConnectorDefinition &connector : request.take(import_connectors(files)).value_or(Connectors())) {
    if (connectors.size() > limits::connectors) return;
    // People keep one server in several clients. Another of the same name is another connector.
    const auto is_twin = [&](const ConnectorDefinition &other) {
      return other.name == connector.name && other.fingerprint == connector.fingerprint &&
             other.enabled == connector.enabled && !other.filter.only && other.filter.hidden.empty();
    };
    if (std::ranges::any_of(connectors, is_twin)) continue;
    const std::string written = connector.id;
    for (int n = 2; std::ranges::count(connectors, connector.id, &ConnectorDefinition::id) > 0; ++n)
      connector.id = concat(written, '-', n);
    connectors.push_back(std::move(connector));
  }
}

ToolList read_tools_file(const Path &file) {
  const auto saved = read_json_file(file, limits::import_bytes, JsonSyntax::with_comments);
  if (!saved) throw Error(file, ": no such file", Remedy("check its tools_file"));
  const JsonView result = (*saved)["result"].exists() ? (*saved)["result"] : JsonView(*saved);
  const JsonView tools = result.is_array() ? result : result["tools"];
  if (!tools.is_array()) throw Error(file, ": it has no \"tools\" list", Remedy("save a tools/list result there"));
  if (result["nextCursor"].is_string())
    throw Error(file, ": it is only the first page of a list", Remedy("join the pages and remove nextCursor"));
  return at_place(file.native(), [&] { return summarise_tools(tools, written_at_ms(file).value_or(0)); });
}

void apply_table(const Request &request, JsonView table, Connection connection, ConnectorDefinition &connector) {
  const Path &config_file = request.places().config_file;
  if (connector.client.empty() || connection.is_given()) {
    connector.client = "config";
    connector.origin = {config_file};
    connector.given_list.reset();
    connection.folder = config_file.parent_path();
    connection.variables = "${}";
    connector.reach_by(std::move(connection));
  }
  // The config can switch off what its own client has on, never the other way round.
  if (table["enabled"].is_false()) connector.enabled = false;
  connector.connection.timeout_s = table["timeout_s"].number().value_or(connector.connection.timeout_s);
  if (!table["tools_file"].exists() || !connector.enabled) return;
  try {
    const Path file = request.places().config_path(table["tools_file"].text());
    request.watch(file);
    connector.given_list = read_tools_file(file);
  } catch (const Error &error) {
    request.lacks({"This connector's saved tool list is broken, so it may have tools of any kind.", connector.name},
                  Problem(config_file, ": connector \"", connector.name, "\": ", error.problem()));
    connector.has_broken_list = true;
  }
}

/// A table with the id or name of earlier connectors changes those.
void add_configured(const Request &request, const JsonMember &server, Connectors &connectors) {
  const std::string name = clip(server.key);
  if (name.empty()) throw Error("it has no name");
  const Connection connection = read_connection(server.value);
  bool matched = false;
  for (ConnectorDefinition &connector : connectors) {
    if (!connector.answers_to(name)) continue;
    matched = true;
    apply_table(request, server.value, connection, connector);
  }
  if (matched) return;
  if (connection.is_given() || server.value["tools_file"].exists()) {
    connectors.push_back({.id = std::string(server.key), .name = clip(server.key, 120)});
    apply_table(request, server.value, connection, connectors.back());
  } else if (const auto meant = suggestion(name, each_of(connectors, &ConnectorDefinition::name)); !meant.empty()) {
    throw Error("there is none of that name to change", Remedy(meant));
  } else if (server.value["enabled"].is_false()) {
    request.warn(Problem(request.places().config_file, ": there is no connector \"", name, "\" to switch off",
                         Remedy("see `cowork-host connectors list`")));
  } else {
    throw Error("it needs a command, a url or a tools_file");
  }
}

}  // namespace

Roster read_roster(const Request &request, ConnectorDetail detail) {
  auto agents_own = request.take(request.agent().connectors(detail));
  Roster roster{.knows_the_agents = agents_own.has_value()};
  if (agents_own) roster.connectors = std::move(*agents_own);
  add_imported(request, roster.connectors);
  for (const JsonMember server : request.config()["servers"].members()) {
    try {
      add_configured(request, server, roster.connectors);
    } catch (const Error &error) {
      request.lacks(broken_entry_gap(server.value["enabled"].is_false() ? "" : server.key),
                    Problem(request.places().config_file, ": connector \"", server.key, "\": ", error.problem()));
    }
  }
  if (roster.connectors.size() > limits::connectors)
    throw Error("there are more than the limit of ", limits::connectors, " connectors", Remedy("remove some"));
  return roster;
}

std::vector<Path> imported_files(const Request &request) {
  return each_of(request.config()["import"].strings(),
                 [&](const std::string &written) { return request.places().config_path(written); });
}

}  // namespace cowork
