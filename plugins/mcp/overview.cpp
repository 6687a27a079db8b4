#include <algorithm>
#include <span>

#include "agents/mcp_import.hpp"
#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/iso_time.hpp"
#include "base/wording.hpp"
#include "commands.hpp"
#include "roster.hpp"
#include "store.hpp"

namespace cowork {
namespace {

struct Overview {
  std::string_view state;
  std::string reason;
  std::optional<int64_t> listed_at;
  bool has_list = false;
  size_t tools = 0, read_only = 0, destructive = 0, unstated = 0;

  [[nodiscard]] std::string state_text() const {
    std::string text(state);
    if (listed_at && state != "live") {
      const std::string age = duration_text(static_cast<double>(now_epoch_ms() - *listed_at));
      text += state == "cached" ? concat(", ", age, " old") : concat(" (list ", age, " old)");
    }
    return reason.empty() ? text : concat(text, ": ", reason);
  }
};

Overview overview_of(const Request &request, const ConnectorDefinition &connector) {
  if (!connector.enabled) return {"disabled"};
  const ConnectorStore store(request, connector);
  const auto [list, source] = store.listing();
  Overview overview{.state = list ? source : "never connected", .has_list = list.has_value()};
  if (list && list->listed_at_ms > 0) overview.listed_at = list->listed_at_ms;
  for (const auto &[name, hints, is_repeated, description] :
       list ? std::span(list->tools) : std::span<const ToolList::Tool>()) {
    if (!connector.filter.shows(name, hints)) continue;
    const ToolRisk risk = hints.derived();
    ++overview.tools;
    overview.read_only += risk.read_only == true ? 1U : 0U;
    overview.destructive += risk.destructive == true ? 1U : 0U;
    overview.unstated += risk.destructive ? 0U : 1U;
  }
  if (const auto failure = store.last_failure(); failure && source != "live" && failure->at_ms >= overview.listed_at) {
    overview.state = failure->needs_authorization ? "needs authorization" : "failed";
    overview.reason = failure->reason;
  } else if (connector.connection.is_given() && !connector.connection.is_supported()) {
    overview.reason = concat("cowork-host lacks the ", connector.connection.transport, " transport");
  }
  return overview;
}

}  // namespace

Json list_connectors(const Request &request) {
  Json entries = Json::array();
  std::vector<std::vector<std::string>> table = {
      {"NAME", "ORIGIN", "TOOLS", "READ-ONLY", "DESTRUCTIVE", "UNSTATED", "STATE"}};
  const Roster roster = read_roster(request, ConnectorDetail::with_disabled);
  for (const ConnectorDefinition &connector : roster.connectors) {
    const Overview overview = overview_of(request, connector);
    Json entry = Json::object({{"id", connector.id},
                               {"name", connector.name},
                               {"origin", connector.client},
                               {"state", overview.state},
                               {"reason", Json::text_or_null(overview.reason)},
                               {"listedAt", overview.listed_at ? Json(iso_time(*overview.listed_at)) : Json()}});
    table.push_back({connector.label(), connector.client});
    for (const auto &[key, count] : {std::pair{"tools", overview.tools},
                                     {"readOnly", overview.read_only},
                                     {"destructive", overview.destructive},
                                     {"unstated", overview.unstated}}) {
      entry.add(key, overview.has_list ? Json(count) : Json());
      table.back().push_back(overview.has_list ? concat(count) : "-");
    }
    table.back().push_back(overview.state_text());
    entries.push(std::move(entry));
  }
  const std::string none = roster.knows_the_agents ? "There are no connectors.\n" : "No connector is known.\n";
  return Json::object({{"json", std::move(entries)}, {"text", roster.connectors.empty() ? none : table_text(table)}});
}

Json diagnose_connectors(const Request &request) {
  std::vector<Diagnosis> findings;
  for (const ConnectorDefinition &connector : read_roster(request, ConnectorDetail::enabled_only).connectors) {
    if (!connector.enabled) continue;
    const Overview overview = overview_of(request, connector);
    // One that was never listed has a warning of its own.
    if (!overview.has_list && overview.reason.empty()) continue;
    const bool needs_refresh = connector.connection.is_supported() && !overview.reason.empty();
    findings.push_back({"connector " + connector.name, overview.state_text(),
                        needs_refresh ? "run `cowork-host connectors refresh`" : ""});
  }
  const auto imported = imported_files(request);
  if (request.places().profile.empty() && request.places().config_file.empty())
    return each_of(findings, &Diagnosis::to_json);
  for (const auto &[client, file] : usual_client_files()) {
    if (!is_present(file) || std::ranges::count(imported, file) > 0) continue;
    findings.push_back(
        {client + " config", concat(file, " is not read; to describe its connectors, add it to [plugins.mcp] import")});
  }
  return each_of(findings, &Diagnosis::to_json);
}

}  // namespace cowork
