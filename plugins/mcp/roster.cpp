#include "roster.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "agents/mcp_import.hpp"
#include "base/unicode.hpp"

namespace cowork {
namespace {

using Connectors = std::vector<ConnectorDefinition>;

/// The connectors so far, to be found by id or name however many there are.
class Index {
 public:
  explicit Index(Connectors &connectors) : connectors_(connectors) {
    for (size_t i = 0; i < connectors.size(); ++i) enter(i);
  }

  ConnectorDefinition &add(ConnectorDefinition connector) {
    connectors_.push_back(std::move(connector));
    enter(connectors_.size() - 1);
    return connectors_.back();
  }

  /// In any letter case. The pointers last until the next add().
  [[nodiscard]] std::vector<ConnectorDefinition *> named(const std::string &name) const {
    std::set<size_t> found;
    for (const std::string &key : {ascii_lower(name), name_mark(name)}) {
      if (const auto entry = positions_.find(key); entry != positions_.end())
        found.insert(entry->second.begin(), entry->second.end());
    }
    return each_of(found, [&](size_t position) { return &connectors_[position]; });
  }

  [[nodiscard]] bool has_id(const std::string &id) const { return ids_.contains(id); }
  [[nodiscard]] const Connectors &all() const { return connectors_; }

 private:
  void enter(size_t position) {
    const ConnectorDefinition &connector = connectors_[position];
    ids_.insert(connector.id);
    for (const std::string &key : connector.name_marks.empty()
                                      ? std::vector{ascii_lower(connector.id), ascii_lower(connector.name)}
                                      : connector.name_marks)
      positions_[key].push_back(position);
  }

  Connectors &connectors_;
  std::set<std::string> ids_;
  std::map<std::string, std::vector<size_t>> positions_;
};

/// All that can change what a server lists, and what the card shows of it.
std::string twin_key(const ConnectorDefinition &connector) {
  const Connection &way = connector.connection;
  Json key = Json::array({connector.name, connector.fingerprint, connector.enabled,
                          connector.starts_only_if_named.empty(), way.transport == "stdio" ? connector.project : Path(),
                          way.env_file, way.passed_variables, way.bearer_variable});
  for (const auto *settings : {&way.env, &way.headers, &way.header_variables}) {
    for (const auto &[name, value] : *settings) key.push(Json::array({name, value}));
  }
  return compact_json(key);
}

void add_imported(const Request &request, Index &index) {
  const auto files = imported_files(request);
  if (files.empty()) return;
  for (const Path &file : files) request.watch(file);
  // People keep one server in several clients. One that differs in anything is another connector.
  std::map<std::string, size_t> twins;
  for (const ConnectorDefinition &own : index.all()) {
    // The agent's settings are sealed, so they cannot be compared.
    if (!own.has_settings) twins.emplace(twin_key(own), &own - index.all().data());
  }
  std::map<std::string, int> last_number;
  for (ConnectorDefinition &connector : request.take(import_connectors(files)).value_or(Connectors())) {
    const auto [twin, is_first] = twins.try_emplace(twin_key(connector), index.all().size());
    if (!is_first &&
        (index.all()[twin->second].filter.rules.empty() || index.all()[twin->second].filter == connector.filter))
      continue;
    const std::string written = connector.id;
    while (index.has_id(connector.id)) connector.id = concat(written, '-', ++last_number[written] + 1);
    index.add(std::move(connector));
  }
}

ToolList read_tools_file(const Path &file) {
  const auto saved = read_json_file(file, limits::import_bytes, {JsonSyntax::with_comments});
  if (!saved) throw Error(file, ": no such file", Remedy("check its tools_file"));
  const JsonView result = (*saved)["result"].exists() ? (*saved)["result"] : JsonView(*saved);
  const JsonView tools = result.is_array() ? result : result["tools"];
  if (!tools.is_array()) throw Error(file, ": it has no \"tools\" list", Remedy("save a tools/list result there"));
  if (result["nextCursor"].is_string())
    throw Error(file, ": it is only the first page of a list", Remedy("join the pages and remove nextCursor"));
  ToolList list = at_place(file.native(), [&] { return summarise_tools(tools, written_at_ms(file).value_or(0)); });
  list.may_be_older = true;
  return list;
}

void apply_table(const Request &request, JsonView table, Connection connection, ConnectorDefinition &connector) {
  const Path &config_file = request.places().config_file;
  if (connector.client.empty() || connection.is_given()) {
    connector.client = "config";
    connector.origin = {config_file, json_pointer("/plugins/mcp/servers", connector.name)};
    connector.merged_from.clear();
    connector.place_mark.clear();
    connector.other_keys = Json();
    connector.given_list.reset();
    connection.folder = config_file.parent_path();
    connection.variables = VariableRules::own();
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
void add_configured(const Request &request, const JsonMember &server, Index &index) {
  const std::string name = clip(server.key);
  if (name.empty()) throw Error("it has no name");
  const Connection connection = read_connection(server.value);
  const auto namesakes = index.named(name);
  for (ConnectorDefinition *connector : namesakes) apply_table(request, server.value, connection, *connector);
  if (!namesakes.empty()) return;
  if (connection.is_given() || server.value["tools_file"].exists()) {
    apply_table(request, server.value, connection,
                index.add({.id = std::string(server.key), .name = clip(server.key, 120)}));
  } else if (const auto meant = suggestion(name, each_of(index.all(), &ConnectorDefinition::name)); !meant.empty()) {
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
  auto known = request.agent().connectors(detail);
  const bool may_grow =
      std::ranges::any_of(known.reports, [](const Report &report) { return report.message.may_pass; });
  auto agents_own = request.take(std::move(known));
  Roster roster{.knows_the_agents = agents_own.has_value(), .may_grow = may_grow};
  if (agents_own) roster.connectors = std::move(*agents_own);
  Index index(roster.connectors);
  add_imported(request, index);
  for (const JsonMember server : request.config()["servers"].members()) {
    try {
      add_configured(request, server, index);
    } catch (const Error &error) {
      request.lacks(broken_entry_gap(server.value["enabled"].is_false() ? "" : server.key),
                    Problem(request.places().config_file, ": connector \"", server.key, "\": ", error.problem()));
    }
  }
  size_t enabled = 0;
  std::erase_if(roster.connectors,
                [&](const auto &connector) { return connector.enabled && ++enabled > limits::connectors; });
  if (enabled > limits::connectors) {
    request.lacks(
        {"Connectors past the limit are left out, so there may be tools of any kind.", "",
         enabled - limits::connectors},
        Problem("more than the limit of ", limits::connectors, " connectors are enabled", Remedy("switch some off")));
  }
  return roster;
}

std::vector<Path> imported_files(const Request &request) {
  return each_of(request.config()["import"].strings(),
                 [&](const std::string &written) { return request.places().config_path(written); });
}

}  // namespace cowork
