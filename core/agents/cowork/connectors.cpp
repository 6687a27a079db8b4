#include "answers.hpp"
#include "base/unicode.hpp"
#include "database.hpp"

namespace cowork::cowork_os {
namespace {

std::string public_name(JsonView server) {
  const std::string name = clip(server["name"].text(), 120);
  return name.empty() ? "unnamed" : name;
}

/// What may be cached of one server: no secret, and for the card's sake not even a disabled one's name.
Json summary_of(JsonView server, ConnectorDetail detail) {
  const bool enabled = server["enabled"].is_true();
  if (detail == ConnectorDetail::enabled_only && server.is_object() && !enabled)
    return Json::object({{"marks", Json::array({name_mark(server["id"].text()), name_mark(server["name"].text())})}});
  Json summary = Json::object({{"id", server["id"]}, {"name", public_name(server)}, {"enabled", enabled}});
  try {
    if (server["id"].text().empty()) throw Error("it has no id");
    const Connection connection = read_connection(server);
    summary.add("transport", connection.transport);
    summary.add("fingerprint", connection.fingerprint());
    summary.add("hasSettings", !connection.env.empty() || !connection.headers.empty());
    if (server["tools"].is_array())
      summary.add("list", summarise_tools(server["tools"], server["lastConnectedAt"].integer().value_or(0))
                              .to_json(detail == ConnectorDetail::as_written));
    if (detail >= ConnectorDetail::as_written) summary.add("entry", without_member(server, "tools"));
  } catch (const Error &error) {
    summary.add("fault", error.what());
  }
  return summary;
}

ConnectorDefinition definition_from(JsonView summary, const Path &database) {
  ConnectorDefinition connector{.id = summary["id"].string(),
                                .name = summary["name"].string(),
                                .name_marks = summary["marks"].strings(),
                                .client = "CoWork",
                                .origin = {database},
                                .enabled = summary["enabled"].is_true(),
                                .connection = {.transport = summary["transport"].string()},
                                .fingerprint = summary["fingerprint"].string(),
                                .has_settings = summary["hasSettings"].is_true()};
  if (summary["list"].exists()) connector.given_list = ToolList::from_json(summary["list"]);
  return connector;
}

/// To the last connector. Its fingerprint stays that of the entry as it is stored.
void add_connection(JsonView entry, const Settings &settings, const Installation &installation,
                    Known<std::vector<ConnectorDefinition>> &known) {
  ConnectorDefinition &connector = known.value->back();
  try {
    const Json opened = connector.enabled ? settings.with_strings_opened(entry) : Json(entry);
    connector.connection = connection_for(opened, installation);
  } catch (const Error &error) {
    connector.held_back = concat("one of its secrets is ", error.what());
    known.reports.push_back(Report::warning("connector ", connector.name, ": one of its secrets is ", error.problem()));
  }
}

}  // namespace

Known<std::vector<ConnectorDefinition>> read_connectors(const Settings &settings, const Installation &installation,
                                                        ConnectorDetail detail) {
  const auto summarise = [&](JsonView row) {
    if (!row["servers"].is_null() && !row["servers"].is_array()) throw Error("its servers are no list");
    Json summaries = Json::array();
    for (const JsonView server : row["servers"].items()) summaries.push(summary_of(server, detail));
    return summaries;
  };
  const auto *purpose = detail == ConnectorDetail::enabled_only ? "connectors" : "all connectors";
  const Setting setting = detail >= ConnectorDetail::as_written ? settings.unsealed("mcp", summarise)
                                                                : settings.derived("mcp", purpose, summarise);
  if (!setting.readable()) {
    return setting.unknown<std::vector<ConnectorDefinition>>("its connectors are not known.",
                                                             "describe them under [plugins.mcp.servers]");
  }
  const Path database = Database::file_in(settings.profile());
  Known<std::vector<ConnectorDefinition>> known{std::vector<ConnectorDefinition>()};
  size_t position = 0;
  for (const JsonView summary : setting.value.items()) {
    ++position;
    if (summary["fault"].exists()) {
      known.lacks(broken_entry_gap(summary["name"].text()),
                  Problem(database, ": connector number ", position, ": ", summary["fault"].text(),
                          Remedy("add it again in CoWork")));
    } else {
      known.value->push_back(definition_from(summary, database));
      if (detail == ConnectorDetail::as_written) known.value->back().connection = read_connection(summary["entry"]);
      if (detail == ConnectorDetail::with_connections) add_connection(summary["entry"], settings, installation, known);
    }
  }
  return known;
}

}  // namespace cowork::cowork_os
