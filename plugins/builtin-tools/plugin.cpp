#include <map>

#include "embedded/describe.hpp"
#include "kit/request.hpp"

namespace cowork {
namespace {

using Tools = std::map<std::string, BuiltInTool, std::less<>>;

void apply_config(const Request &request, Tools &tools) {
  const JsonView levels = request.config()["risk"];
  if (levels.size() == 0) return;
  const Path &config_file = request.places().config_file;
  const auto known = each_of(tools, [](const auto &entry) { return entry.first; });
  for (const auto [name, level] : levels.members()) {
    if (name.empty()) throw Error(config_file, ": a tool under [plugins.builtin-tools.risk] has no name");
    const auto [entry, is_new] = tools.try_emplace(std::string(name));
    entry->second.risk = ToolRisk::of_level(level.text());
    if (level.text() == "network") entry->second.cost_class = "network";
    if (const std::string meant = is_new ? suggestion(name, known) : ""; !meant.empty())
      request.note(concat(config_file, ": the agent has no tool \"", name, "\", so it is added; ", meant));
  }
}

Json contribute(const Request &request) {
  auto agents_tools = request.take(request.agent().tools());
  if (!agents_tools && !request.config()["risk"].exists()) {
    request.lacks(
        {"The agent's built-in tools are not known, so it may have tools of any kind."},
        Problem("the agent's built-in tools are not known",
                Remedy("list them under [plugins.builtin-tools.risk], or leave that table empty if it has none")));
    return {};
  }
  Tools tools;
  for (BuiltInTool &tool : std::move(agents_tools).value_or(std::vector<BuiltInTool>())) tools.emplace(tool.name, tool);
  apply_config(request, tools);
  Json entries = Json::array();
  for (const auto &[name, tool] : tools) {
    Json entry = Json::object({{"name", name}});
    tool.risk.describe(entry, tool.cost_class);
    entries.push(std::move(entry));
  }
  return entries;
}

}  // namespace
}  // namespace cowork

COWORK_PLUGIN({"describe", cowork::described_by<embedded::describe>},
              {"contribute", cowork::json_method<cowork::contribute>});
