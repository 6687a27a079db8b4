#include "agents/tool_list.hpp"

#include <map>

#include "base/digest.hpp"
#include "base/json_write.hpp"
#include "base/limits.hpp"

namespace cowork {

Json ToolList::to_json() const {
  Json entries = Json::array();
  for (const auto &[name, hints] : tools) {
    Json entry = Json::object({{"name", name}});
    if (hints.read_only) entry.add("readOnlyHint", hints.read_only);
    if (hints.destructive) entry.add("destructiveHint", hints.destructive);
    entries.push(std::move(entry));
  }
  return Json::object(
      {{"digest", digest}, {"tools", std::move(entries)}, {"nameless", nameless}, {"listedAt", listed_at_ms}});
}

ToolList ToolList::from_json(JsonView stored) {
  ToolList list{.digest = stored["digest"].string(),
                .nameless = static_cast<size_t>(std::max<int64_t>(stored["nameless"].integer().value_or(0), 0)),
                .listed_at_ms = stored["listedAt"].integer().value_or(0)};
  list.tools.reserve(stored["tools"].size());
  for (const JsonView tool : stored["tools"].items()) {
    if (!tool["name"].text().empty()) list.tools.push_back({tool["name"].string(), stated_risk(tool)});
  }
  return list;
}

ToolList summarise_tools(JsonView definitions, int64_t listed_at_ms) {
  if (definitions.size() > limits::connector_tools)
    throw Error("it has more than the limit of ", limits::connector_tools, " tools");
  ToolList list{.listed_at_ms = listed_at_ms};
  std::map<std::string_view, JsonView> by_name;
  for (const JsonView definition : definitions.items()) {
    const std::string_view name = definition["name"].text();
    list.nameless += name.empty() ? 1U : 0U;
    if (name.empty() || !by_name.emplace(name, definition).second) continue;
    list.tools.push_back({std::string(name), stated_risk(definition["annotations"])});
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
  list.digest = sha256_hex('[' + canonical + ']');
  return list;
}

}  // namespace cowork
