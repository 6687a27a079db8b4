#include <map>

#include "base/unicode.hpp"
#include "embedded/describe.hpp"
#include "kit/request.hpp"

namespace cowork {
namespace {

using Tools = std::map<std::string, BuiltInTool, std::less<>>;

/// Each of the config's tables says one thing of the tools that it names. A new name adds a tool.
void apply_config(const Request &request, Tools &tools) {
  const JsonView config = request.config();
  if (config.size() == 0) return;
  const Path &config_file = request.places().config_file;
  const auto known = each_of(tools, [](const auto &entry) { return entry.first; });
  for (const auto [table, entries] : config.members()) {
    for (const auto [name, value] : entries.members()) {
      if (name.empty()) throw Error(config_file, ": a tool under [plugins.builtin-tools.", table, "] has no name");
      const auto [entry, is_new] = tools.try_emplace(std::string(name));
      BuiltInTool &tool = entry->second;
      if (table == "risk") tool.risk = ToolRisk::of_level(value.text());
      if (table == "effects") tool.effects = Effects::from_json(value);
      if (table == "network") tool.reaches_network = value.boolean();
      if (table == "description") tool.description = clip(value.text());
      if (table == "risk" && value.text() == "network") tool.cost_class = "network";
      if (!is_new) continue;
      const auto effects = Effects::from_json(config["effects"][name]);
      if (effects && !config["risk"][name].exists()) tool.risk = effects->implied_risk();
      if (config["network"][name].is_true()) tool.cost_class = "network";
      if (const std::string meant = suggestion(name, known); !meant.empty())
        request.note(concat(config_file, ": the agent has no tool \"", name, "\", so it is added; ", meant));
    }
  }
}

Json contribute(const Request &request) {
  auto agents_tools = request.take(request.agent().tools());
  if (!agents_tools && request.config().size() == 0) {
    request.lacks(
        {"The agent's built-in tools are not known, so it may have tools of any kind."},
        Problem("the agent's built-in tools are not known",
                Remedy("list them under [plugins.builtin-tools.risk], or leave that table empty if it has none")));
    return {};
  }
  Tools tools;
  for (BuiltInTool &tool : std::move(agents_tools).value_or(std::vector<BuiltInTool>())) tools[tool.name] = tool;
  apply_config(request, tools);
  Json entries = Json::array();
  for (const auto &[name, tool] : tools) {
    if (!tool.is_on) continue;
    Json entry = Json::object({{"name", name}});
    tool.risk.describe(entry, tool.cost_class);
    entry.add("description", Json::text_or_null(tool.description));
    entry.add("effects", tool.effects ? Json(tool.effects->names()) : Json());
    entry.add("network", tool.reaches_network);
    entries.push(std::move(entry));
  }
  return entries;
}

}  // namespace
}  // namespace cowork

COWORK_PLUGIN({"describe", cowork::described_by<embedded::describe>},
              {"contribute", cowork::json_method<cowork::contribute>});
