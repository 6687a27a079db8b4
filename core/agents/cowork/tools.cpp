#include "embedded/tools.hpp"

#include "answers.hpp"
#include "base/json_parse.hpp"
#include "locate.hpp"

namespace cowork::cowork_os {

std::vector<BuiltInTool> built_in_tools(std::string_view release) {
  static const Json table = parse_json(embedded::tools);
  std::vector<BuiltInTool> tools;
  for (const JsonView group : table["group"].items()) {
    if (group["until"].exists() && is_after(release, group["until"].text())) continue;
    if (group["after"].exists() && !is_after(release, group["after"].text())) continue;
    for (const auto [name, tool] : group["tools"].members()) {
      tools.push_back({std::string(name), ToolRisk::of_level(group["risk"].text()), group["cost_class"].text(),
                       tool["does"].string(), Effects::from_json(tool["effects"]), tool["network"].boolean()});
    }
  }
  return tools;
}

}  // namespace cowork::cowork_os
