#include "embedded/tools.hpp"

#include "answers.hpp"
#include "base/toml.hpp"
#include "locate.hpp"

namespace cowork::cowork_os {

std::vector<BuiltInTool> built_in_tools(std::string_view release) {
  static const Json table = parse_toml(embedded::tools);
  std::vector<BuiltInTool> tools;
  for (const JsonView group : table["group"].items()) {
    if (group["until"].exists() && is_after(release, group["until"].text())) continue;
    if (group["after"].exists() && !is_after(release, group["after"].text())) continue;
    for (const JsonView name : group["tools"].items())
      tools.push_back({name.string(), ToolRisk::of_level(group["risk"].text()), group["cost_class"].text()});
  }
  return tools;
}

}  // namespace cowork::cowork_os
