#include "base/json_parse.hpp"
#include "cowork.hpp"

namespace cowork::cowork_os {

Json parse_own_output(std::string_view bytes) {
  Json card = parse_json(bytes);
  return card["type"].text() == "agent_card" && card["card"].is_object() ? card.take("card") : std::move(card);
}

bool is_own_card(JsonView card, JsonView tool_hints) {
  // Ours for CoWork always has unrated tools.
  for (const JsonView tool : tool_hints["builtInTools"].items()) {
    if (tool["readOnly"].is_null()) return false;
  }
  return card["name"].text() == product_name && tool_hints["builtInTools"].size() > 0 &&
         !tool_hints["model"]["provider"].exists() && !tool_hints["connectors"].at(0)["toolsSource"].exists();
}

}  // namespace cowork::cowork_os
