#include <algorithm>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "commands.hpp"
#include "roster.hpp"
#include "visit.hpp"

namespace cowork {
namespace {

std::vector<const ConnectorDefinition *> chosen(const Roster &roster, const std::vector<std::string> &names) {
  std::vector<std::string> known;
  std::vector<const ConnectorDefinition *> connectors;
  for (const ConnectorDefinition &connector : roster.connectors) {
    known.push_back(connector.name);
    const bool named = std::ranges::any_of(names, [&](const std::string &name) { return connector.answers_to(name); });
    if (connector.enabled && (named || names.empty())) connectors.push_back(&connector);
  }
  for (const std::string &name : names) {
    if (std::ranges::any_of(connectors,
                            [&](const ConnectorDefinition *connector) { return connector->answers_to(name); }))
      continue;
    const std::string nearest = nearest_name(name, known);
    if (equals_ignoring_case(nearest, name))
      throw Error("connector ", nearest, " is disabled, so it is not started", Remedy("enable it first"));
    throw Error("there is no connector \"", name, "\"",
                Remedy(nearest.empty() ? "see `cowork-host connectors list`" : "did you mean \"" + nearest + "\"?"));
  }
  return connectors;
}

struct Row {
  std::string_view state;
  std::string detail;
  std::optional<size_t> tools;
};

Row refresh_one(const Request &request, const ConnectorDefinition &connector) {
  if (!connector.starts_only_if_named.empty() && request.params()["args"].size() == 0)
    return {"skipped", concat(connector.starts_only_if_named, ", so it is started only when you name it")};
  if (!connector.connection.is_given()) return {"skipped", "it has no command or url"};
  if (!connector.connection.is_supported())
    return {"unsupported",
            concat("cowork-host lacks the ", connector.connection.transport, " transport; its stored list is kept")};
  const VisitResult result = visit_connector(request, connector, Stay::once, [&] { return request.cancelled(); });
  if (!result.fault) return {"refreshed", counted(result.tools, "tool"), result.tools};
  return {result.fault->kind == Fault::Kind::needs_authorization ? "needs authorization" : "failed", result.message};
}

}  // namespace

Json refresh_connectors(const Request &request) {
  const Roster roster = read_roster(request, ConnectorDetail::with_connections);
  const auto connectors = chosen(roster, request.params()["args"].strings());
  // Refused before anything is started, if its results could not be kept.
  static_cast<void>(request.places().state().writable_path("connectors"));

  constexpr size_t most_at_once = 32;
  const auto total = static_cast<uint32_t>(connectors.size());
  std::vector<Row> rows(total);
  std::atomic<uint32_t> done = 0;
  request.progress(0, total, "connecting");
  side_by_side(total, most_at_once, [&](size_t index) {
    if (request.cancelled()) return;
    rows[index] = refresh_one(request, *connectors[index]);
    request.progress(++done, total, connectors[index]->name);
  });

  Json entries = Json::array();
  std::vector<std::vector<std::string>> table;
  bool failed = !roster.knows_the_agents && total == 0;
  for (size_t i = 0; i < total; ++i) {
    const Row &row = rows[i];
    failed = failed || !is_one_of(row.state, {"refreshed", "skipped"});
    table.push_back({connectors[i]->label(), std::string(row.state), row.detail});
    entries.push(Json::object({{"id", connectors[i]->id},
                               {"name", connectors[i]->name},
                               {"state", row.state},
                               {"tools", row.tools},
                               {"reason", row.tools ? Json() : Json(row.detail)}}));
  }
  return Json::object(
      {{"exit", failed ? 1 : 0},
       {"json", std::move(entries)},
       {"text", total == 0 ? (roster.knows_the_agents ? "No connector is enabled.\n" : "No connector is known.\n")
                           : table_text(table)}});
}

}  // namespace cowork
