#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "views/outline.hpp"

namespace cowork {
namespace {

std::string connector_line(JsonView connector) {
  std::string line =
      concat(connector["id"].text(), ": ", join(connector["command"].strings(), " "), connector["url"].text());
  for (const auto *key : {"env", "headers", "other"}) {
    for (const auto [name, value] : connector[key].members())
      line += concat(", ", name, '=', value.is_string() ? value.string() : compact_json(value));
  }
  return line;
}

std::string rule_line(JsonView rule) { return concat(rule["decision"].text(), ' ', rule["rule"].text()); }

std::string hook_line(JsonView hook) {
  return concat(hook["event"].text(), ' ', hook["matcher"].text(), hook["runs"].is_false() ? " (awaits review)" : "",
                ": ", hook["command"].text());
}

std::string setting_line(JsonView setting) {
  return concat(setting["key"].text(), " = ", compact_json(setting["value"]));
}

}  // namespace

std::vector<Outline::Fact> details_facts(JsonView details) {
  struct Part {
    const char *key, *label;
    std::string (*line_for)(JsonView);
  };
  std::vector<Outline::Fact> facts;
  for (const auto &[key, label, line_for] : {Part{"connectors", "Servers", connector_line},
                                             {"rules", "Rules", rule_line},
                                             {"hooks", "Hooks run", hook_line},
                                             {"settings", "Settings", setting_line}}) {
    Outline::Fact &fact = facts.emplace_back(Outline::Fact{label});
    for (const JsonView entry : details[key].items())
      fact.lines.push_back({clip(concat(line_for(entry), " (", entry["origin"].text(), ')'), 2000)});
  }
  return facts;
}

}  // namespace cowork
