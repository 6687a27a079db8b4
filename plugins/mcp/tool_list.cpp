#include "tool_list.hpp"

#include <map>
#include <set>

#include "base/digest.hpp"
#include "base/json_write.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

bool marks_are_sound(JsonView node, bool reached_by_properties, std::set<std::string> &seen) {
  if (const JsonView mark = node["x-mcp-header"]; mark.exists()) {
    const std::string name = ascii_lower(mark.text());
    const bool is_token =
        !name.empty() &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~") == std::string::npos;
    const bool is_simple = is_one_of(node["type"].text(), {"string", "integer", "boolean"});
    if (!reached_by_properties || !is_token || !is_simple || !seen.insert(name).second) return false;
  }
  bool sound = true;
  for (const JsonView item : node.items()) sound = sound && marks_are_sound(item, false, seen);
  for (const auto [key, value] : node.members()) {
    if (key != "properties") {
      sound = sound && marks_are_sound(value, false, seen);
      continue;
    }
    for (const JsonMember property : value.members())
      sound = sound && marks_are_sound(property.value, reached_by_properties, seen);
  }
  return sound;
}

}  // namespace

Json summarise_tools(JsonView definitions) {
  if (definitions.size() > limits::connector_tools)
    throw Error("it has more than the limit of ", limits::connector_tools, " tools");
  Json tools = Json::array();
  std::map<std::string_view, JsonView> by_name;
  size_t nameless = 0;
  for (const JsonView definition : definitions.items()) {
    const std::string_view name = definition["name"].text();
    nameless += name.empty() ? 1U : 0U;
    if (name.empty() || !by_name.emplace(name, definition).second) continue;
    Json tool = Json::object({{"name", name}});
    for (const auto *hint : {"readOnlyHint", "destructiveHint"}) {
      if (const auto stated = definition["annotations"][hint].boolean()) tool.add(hint, *stated);
    }
    tools.push(std::move(tool));
  }

  std::string canonical;
  for (const auto &[name, definition] : by_name) {
    canonical += canonical.empty() ? "{" : ",{";
    for (const auto *key : {"annotations", "description", "inputSchema", "name", "outputSchema"}) {
      if (definition[key].is_null()) continue;
      canonical += concat(canonical.ends_with('{') ? "\"" : ",\"", key, "\":", canonical_json(definition[key]));
    }
    canonical += '}';
  }
  return Json::object(
      {{"digest", sha256_hex('[' + canonical + ']')}, {"tools", std::move(tools)}, {"nameless", nameless}});
}

bool has_sound_header_marks(JsonView definition) {
  std::set<std::string> seen;
  return marks_are_sound(definition["inputSchema"], true, seen);
}

}  // namespace cowork
