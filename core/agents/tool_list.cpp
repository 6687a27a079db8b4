#include "agents/tool_list.hpp"

#include "base/digest.hpp"
#include "base/json_write.hpp"
#include "base/limits.hpp"

namespace cowork {
namespace {

int harm_of(const ToolRisk &hints) {
  const auto [read_only, destructive] = hints.derived();
  if (read_only == true) return 0;
  return destructive == false ? 1 : destructive == true ? 3 : 2;
}

}  // namespace

Json ToolList::to_json(bool with_descriptions) const {
  Json entries = Json::array();
  for (const auto &[name, hints, is_repeated, description] : tools) {
    Json entry = Json::object({{"name", name}});
    if (hints.read_only) entry.add("readOnlyHint", hints.read_only);
    if (hints.destructive) entry.add("destructiveHint", hints.destructive);
    if (is_repeated) entry.add("repeated", true);
    if (with_descriptions) entry.add("description", description);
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
    if (!tool["name"].text().empty())
      list.tools.push_back(
          {tool["name"].string(), stated_risk(tool), tool["repeated"].is_true(), tool["description"].string()});
  }
  return list;
}

void ToolListBuilder::add(JsonView definition) {
  if (++count_ > limits::connector_tools)
    throw Error("it has more than the limit of ", limits::connector_tools, " tools");
  const std::string name = definition["name"].string();
  if (name.empty()) {
    ++list_.nameless;
    return;
  }
  std::string canonical;
  for (const auto *key : {"annotations", "description", "inputSchema", "name", "outputSchema"}) {
    if (!definition[key].is_null())
      canonical += concat(canonical.empty() ? "{\"" : ",\"", key, "\":", canonical_json(definition[key]));
  }
  const ToolRisk hints = stated_risk(definition["annotations"]);
  const auto [named, is_new] = by_name_.try_emplace(name, Named{list_.tools.size()});
  if (is_new)
    list_.tools.push_back(
        {name, hints, false, std::string(definition["description"].text().substr(0, limits::tool_description_bytes))});
  named->second.definitions.insert(canonical + '}');
  ToolList::Tool &tool = list_.tools[named->second.position];
  tool.is_repeated = named->second.definitions.size() > 1;
  if (harm_of(hints) > harm_of(tool.hints)) tool.hints = hints;
}

ToolList ToolListBuilder::finish(int64_t listed_at_ms) && {
  std::vector<std::string_view> pieces = {"["};
  for (const auto &entry : by_name_) {
    for (const std::string &definition : entry.second.definitions)
      pieces.insert(pieces.end(), {pieces.size() > 1 ? "," : "", definition});
  }
  pieces.emplace_back("]");
  list_.digest = sha256_hex_of_joined(pieces);
  list_.listed_at_ms = listed_at_ms;
  return std::move(list_);
}

ToolList summarise_tools(JsonView definitions, int64_t listed_at_ms) {
  ToolListBuilder builder;
  for (const JsonView definition : definitions.items()) builder.add(definition);
  return std::move(builder).finish(listed_at_ms);
}

}  // namespace cowork
