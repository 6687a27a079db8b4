#include "base/wording.hpp"
#include "commands.hpp"
#include "embedded/describe.hpp"
#include "roster.hpp"
#include "store.hpp"
#include "tool_list.hpp"

namespace cowork {
namespace {

Json card_entry(const Request &request, const Connector &connector) {
  const auto [list, source] = ConnectorStore(request, connector).known();
  Json tools = Json::array();
  for (const JsonView listed : list["tools"].items()) {
    const std::string_view name = listed["name"].text();
    if (name.empty() || !connector.filter.shows(name)) continue;
    const ToolRisk risk = stated_risk(listed);
    if (risk.contradicts_itself()) {
      request.warn(concat("connector ", connector.name, ": its tool ", name,
                          " claims to be both read-only and destructive, ",
                          "so the card states neither; tell the connector's author"));
    }
    Json tool = Json::object({{"name", name}, {"readOnlyHint", risk.read_only}, {"destructiveHint", risk.destructive}});
    risk.describe(tool, "external");
    tools.push(std::move(tool));
  }
  if (const int64_t nameless = list["nameless"].integer().value_or(0); nameless > 0) {
    request.warn(concat("connector ", connector.name, ": ", counted(static_cast<size_t>(nameless), "tool"),
                        " with no name left out; tell the connector's author"));
    request.gap("A connector has tools with no name, which are left out.");
  }
  return Json::object({{"id", connector.id},
                       {"name", connector.name},
                       {"toolsSource", source},
                       {"definitionsDigest", list["digest"]},
                       {"tools", std::move(tools)}});
}

Json contribute(const Request &request) {
  const Roster roster = read_roster(request, Depth::enabled_only);
  Json connectors = Json::array();
  for (const Connector &connector : roster.connectors) {
    if (connector.enabled) connectors.push(card_entry(request, connector));
  }
  return connectors.size() == 0 && !roster.knows_coworks ? Json() : std::move(connectors);
}

}  // namespace
}  // namespace cowork

COWORK_PLUGIN({"describe", cowork::described_by<embedded::describe>},
              {"contribute", cowork::json_method<cowork::contribute>},
              {"list", cowork::json_method<cowork::list_connectors>},
              {"refresh", cowork::json_method<cowork::refresh_connectors>},
              {"watch", cowork::json_method<cowork::watch_connectors>},
              {"diagnose", cowork::json_method<cowork::diagnose_connectors>});
