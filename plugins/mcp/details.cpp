#include "commands.hpp"
#include "kit/digests.hpp"
#include "roster.hpp"
#include "store.hpp"

namespace cowork {
namespace {

Json table_of(const Connection::Texts &texts) {
  Json table = Json::object();
  for (const auto &[name, value] : texts) table.add(name, value);
  return table;
}

void add_connection(const Connection &connection, const Path &project, Json &entry) {
  if (connection.transport == "stdio") {
    std::vector<std::string> words = connection.args;
    words.insert(words.begin(), connection.command);
    Connection::Texts variables = connection.env;
    for (const std::string &name : connection.passed_variables) variables.emplace(name, concat("${", name, '}'));
    entry.add("command", words);
    entry.add("cwd", connection.cwd);
    entry.add("env", table_of(variables));
    entry.add("envFile", connection.env_file);
    entry.add("scripts", script_digests(words, project));
  } else if (connection.is_given()) {
    Connection::Texts headers = connection.headers;
    for (const auto &[header, name] : connection.header_variables) headers[header] = concat("${", name, '}');
    if (!connection.bearer_variable.empty())
      headers["Authorization"] = concat("Bearer ${", connection.bearer_variable, '}');
    entry.add("url", connection.url);
    entry.add("headers", table_of(headers));
  }
}

}  // namespace

Json connector_details(const Request &request) {
  LineFinder lines;
  Json entries = Json::array();
  for (const ConnectorDefinition &connector : read_roster(request, ConnectorDetail::as_written).connectors) {
    if (!connector.enabled) continue;
    Json entry = Json::object({{"id", connector.id}, {"origin", lines.place_of(connector.origin)}});
    add_connection(connector.connection, request.places().project, entry);
    entry.add("other", connector.other_keys.size() > 0 ? connector.other_keys : Json());
    Json tools = Json::array();
    for (const ToolList::Tool &tool : ConnectorStore(request, connector).described_list().tools) {
      if (connector.filter.shows(tool.name, tool.hints))
        tools.push(Json::object({{"name", tool.name}, {"description", Json::text_or_null(tool.description)}}));
    }
    entry.add("tools", std::move(tools));
    entries.push(std::move(entry));
  }
  return Json::object({{"connectors", std::move(entries)}});
}

}  // namespace cowork
