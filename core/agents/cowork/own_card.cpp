#include <cctype>

#include "cowork.hpp"

namespace cowork::cowork_os {

Json parse_own_output(std::string_view bytes, JsonSyntax syntax) {
  // Its text form is the indented card, and then one line that says whether it is published.
  const size_t last_line = bytes.rfind('\n', bytes.find_last_not_of(" \t\r\n"));
  if (last_line != std::string_view::npos && !trim(bytes).empty()) {
    const std::string_view before = trim(bytes.substr(0, last_line));
    const bool is_sentence = std::isalpha(static_cast<unsigned char>(bytes.substr(last_line + 1).front())) != 0;
    if (is_sentence && before.ends_with("\n}")) bytes = bytes.substr(0, last_line);
  }
  Json card = parse_json(bytes, {syntax});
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
