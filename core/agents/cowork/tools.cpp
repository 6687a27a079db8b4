#include "embedded/tools.hpp"

#include <map>

#include "answers.hpp"
#include "base/json_parse.hpp"

namespace cowork::cowork_os {
namespace {

/// Whether each entry of the row's two tables is on. One with no `enabled` is off.
Json switches_in(JsonView row) {
  Json switches = Json::object();
  for (const auto *table : {"categories", "toolOverrides"}) {
    Json states = Json::object();
    for (const auto [name, entry] : row[table].members())
      states.add(name, entry.is_object() ? Json(!entry["enabled"].is_null() && !entry["enabled"].is_false()) : Json());
    switches.add(table, std::move(states));
  }
  return switches;
}

/// For each tool that a switch or a default speaks of. The later rules beat the earlier ones.
std::map<std::string_view, bool> states_by(JsonView switches, JsonView table) {
  std::map<std::string_view, bool> states;
  const JsonView overrides = switches["toolOverrides"];
  for (const auto [category, tools] : table["categories"].members()) {
    for (const JsonView tool : tools.items()) states[tool.text()] = !switches["categories"][category].is_false();
  }
  for (const JsonView tool : table["off_by_default"].items()) {
    if (!overrides[tool.text()].exists()) states[tool.text()] = false;
  }
  for (const auto [tool, state] : overrides.members()) {
    if (!state.is_null()) states[tool] = state.is_true();
  }
  for (const JsonView tool : table["always_on"].items()) states[tool.text()] = true;
  return states;
}

}  // namespace

Known<std::vector<BuiltInTool>> read_tools(const std::optional<Settings> &settings, std::string_view release) {
  static const Json table = parse_json(embedded::tools);
  Known<std::vector<BuiltInTool>> known{std::vector<BuiltInTool>()};
  const Setting switches = settings ? settings->derived("builtintools", "tool switches", switches_in) : Setting();
  if (!switches.readable())
    switches.explain_in(known, "tools that are switched off are listed too.", "look them up in CoWork");
  const auto states = switches.readable() ? states_by(switches.value, table) : std::map<std::string_view, bool>();

  for (const JsonView group : table["group"].items()) {
    if (group["until"].exists() && is_after(release, group["until"].text())) continue;
    if (group["after"].exists() && !is_after(release, group["after"].text())) continue;
    for (const auto [name, tool] : group["tools"].members()) {
      known.value->push_back({std::string(name), ToolRisk::of_level(group["risk"].text()), group["cost_class"].text(),
                              tool["does"].string(), Effects::from_json(tool["effects"]), tool["network"].boolean(),
                              !states.contains(name) || states.at(name)});
    }
  }
  return known;
}

}  // namespace cowork::cowork_os
