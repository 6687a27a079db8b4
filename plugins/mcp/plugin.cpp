#include "base/iso_time.hpp"
#include "base/wording.hpp"
#include "commands.hpp"
#include "embedded/describe.hpp"
#include "roster.hpp"
#include "store.hpp"

namespace cowork {
namespace {

void report_never_listed(const Request &request, const ConnectorDefinition &connector) {
  const bool can_refresh = connector.connection.is_supported();
  const std::string command = concat("`cowork-host connectors refresh",
                                     connector.starts_only_if_named.empty() ? "" : " " + shell_word(connector.id),
                                     request.places().agent_option(), '`');
  request.lacks(
      {concat("This connector's tools have never been listed, so it may have tools of any kind.",
              can_refresh ? " Run " + command + '.' : ""),
       connector.name},
      Problem("connector ", connector.name, ": its tools have never been listed",
              Remedy(can_refresh ? "run " + command : command + " cannot reach it, so give it a tools_file")));
}

Json card_entry(const Request &request, const ConnectorDefinition &connector) {
  auto [known, source] = ConnectorStore(request, connector).listing();
  if (!known && !connector.has_broken_list) report_never_listed(request, connector);
  const ToolList list = std::move(known).value_or(ToolList());
  Json tools = Json::array();
  for (const auto &[name, hints, is_repeated, description] : list.tools) {
    if (!connector.filter.shows(name, hints)) continue;
    if (is_repeated) {
      request.warn(Problem("connector ", connector.name, " lists its tool ", name,
                           " twice, so the card shows the one that can do more harm",
                           Remedy("tell the connector's author")));
    }
    Json tool =
        Json::object({{"name", name}, {"readOnlyHint", hints.read_only}, {"destructiveHint", hints.destructive}});
    hints.describe(tool, "external");
    tools.push(std::move(tool));
  }
  if (list.nameless > 0) {
    request.lacks({"This connector has tools with no name, which are left out.", connector.name, list.nameless},
                  Problem("connector ", connector.name, ": ", counted(list.nameless, "tool"), " with no name left out",
                          Remedy("tell the connector's author")));
  }
  return Json::object(
      {{"id", connector.id},
       {"name", connector.name},
       {"toolsSource", source},
       // Only the day, so that the card stays the same while a watcher lists again and again.
       {"listedAt",
        list.listed_at_ms > 0 && !list.may_be_older ? Json(iso_time(list.listed_at_ms).substr(0, 10)) : Json()},
       {"definitionsDigest", Json::text_or_null(list.digest)},
       {"tools", std::move(tools)}});
}

Json contribute(const Request &request) {
  const Roster roster = read_roster(request, ConnectorDetail::enabled_only);
  Json connectors = Json::array();
  for (const ConnectorDefinition &connector : roster.connectors) {
    if (connector.enabled) connectors.push(card_entry(request, connector));
  }
  return connectors.size() == 0 && !roster.knows_the_agents ? Json() : std::move(connectors);
}

}  // namespace
}  // namespace cowork

COWORK_PLUGIN({"describe", cowork::described_by<embedded::describe>},
              {"contribute", cowork::json_method<cowork::contribute>},
              {"details", cowork::json_method<cowork::connector_details>},
              {"list", cowork::json_method<cowork::list_connectors>},
              {"refresh", cowork::json_method<cowork::refresh_connectors>},
              {"watch", cowork::json_method<cowork::watch_connectors>},
              {"diagnose", cowork::json_method<cowork::diagnose_connectors>});
