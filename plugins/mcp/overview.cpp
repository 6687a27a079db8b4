#include <algorithm>

#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/wording.hpp"
#include "commands.hpp"
#include "import.hpp"
#include "roster.hpp"
#include "store.hpp"
#include "tool_list.hpp"

namespace cowork {
namespace {

struct Overview {
  std::string_view state;
  std::string reason;
  std::optional<int64_t> listed_at;
  bool has_list = false;
  size_t tools = 0, read_only = 0, destructive = 0, unstated = 0;

  Overview(const Request &request, const Connector &connector) : state("disabled") {
    if (!connector.enabled) return;
    const ConnectorStore store(request, connector);
    const auto [list, source] = store.known();
    count(list, connector.filter);
    const Json failure = store.last_failure();
    state = source == "none" ? "never connected" : source;
    if (source != "live" && !failure.is_null() && failure["at"].integer() >= listed_at) {
      state = failure["needsAuthorization"].is_true() ? "needs authorization" : "failed";
      reason = failure["reason"].text();
    } else if (!connector.can_connect() && connector.transport != "none") {
      reason = concat("cowork-host lacks the ", connector.transport, " transport");
    }
  }

  [[nodiscard]] std::string state_text() const {
    std::string text(state);
    if (listed_at && state != "live") {
      const std::string age = duration_text(static_cast<double>(now_epoch_ms() - *listed_at));
      text += state == "cached" ? concat(", ", age, " old") : concat(" (list ", age, " old)");
    }
    return reason.empty() ? text : concat(text, ": ", reason);
  }

 private:
  void count(JsonView list, const ToolFilter &filter) {
    has_list = !list.is_null();
    if (list["listedAt"].integer() > 0) listed_at = list["listedAt"].integer();
    for (const JsonView tool : list["tools"].items()) {
      if (!filter.shows(tool["name"].text())) continue;
      const ToolRisk risk = stated_risk(tool).derived();
      ++tools;
      read_only += risk.read_only == true ? 1U : 0U;
      destructive += risk.destructive == true ? 1U : 0U;
      unstated += risk.destructive ? 0U : 1U;
    }
  }
};

}  // namespace

Json list_connectors(const Request &request) {
  Json entries = Json::array();
  std::vector<std::vector<std::string>> table = {
      {"NAME", "ORIGIN", "TOOLS", "READ-ONLY", "DESTRUCTIVE", "UNSTATED", "STATE"}};
  const Roster roster = read_roster(request, Depth::with_disabled);
  for (const Connector &connector : roster.connectors) {
    const Overview overview(request, connector);
    Json entry = Json::object({{"id", connector.id},
                               {"name", connector.name},
                               {"origin", connector.origin},
                               {"state", overview.state},
                               {"reason", Json::text_or_null(overview.reason)},
                               {"listedAt", overview.listed_at ? Json(iso_time(*overview.listed_at)) : Json()}});
    table.push_back({connector.label(), connector.origin});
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
  const std::string none = roster.knows_coworks ? "There are no connectors.\n" : "No connector is known.\n";
  return Json::object({{"json", std::move(entries)}, {"text", roster.connectors.empty() ? none : table_text(table)}});
}

Json diagnose_connectors(const Request &request) {
  Json findings = Json::array();
  for (const Connector &connector : read_roster(request, Depth::enabled_only).connectors) {
    if (!connector.enabled) continue;
    const Overview overview(request, connector);
    const bool needs_refresh = connector.can_connect() && (!overview.has_list || !overview.reason.empty());
    findings.push(finding("connector " + connector.name, overview.state_text(),
                          needs_refresh ? "run `cowork-host connectors refresh`" : ""));
  }
  const auto imported = imported_files(request);
  for (const auto &[client, file] : usual_client_files()) {
    if (!is_present(file) || std::ranges::count(imported, file) > 0) continue;
    findings.push(finding(client + " config",
                          concat(file, " is not read; to describe its connectors, add it to [plugins.mcp] import")));
  }
  return findings;
}

}  // namespace cowork
