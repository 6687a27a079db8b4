#include "card/schemas.hpp"

#include "base/json_write.hpp"
#include "embedded/built_in_tools_schema.hpp"
#include "embedded/card_schema.hpp"
#include "embedded/connectors_schema.hpp"
#include "embedded/extension_schema.hpp"
#include "embedded/model_schema.hpp"
#include "embedded/permissions_schema.hpp"
#include "embedded/skills_schema.hpp"
#include "embedded/tool_hints_schema.hpp"

namespace cowork {
namespace {

template <const std::string_view &Text>
const Schema &compiled() {
  static const Schema schema(Text);
  return schema;
}

}  // namespace

const Schema &card_schema() { return compiled<embedded::card_schema>(); }
const Schema &permissions_schema() { return compiled<embedded::permissions_schema>(); }
const Schema &tool_hints_schema() { return compiled<embedded::tool_hints_schema>(); }

const Schema &section_schema(std::string_view section) {
  if (section == "skills") return compiled<embedded::skills_schema>();
  if (section == "builtInTools") return compiled<embedded::built_in_tools_schema>();
  if (section == "connectors") return compiled<embedded::connectors_schema>();
  if (section == "model") return compiled<embedded::model_schema>();
  return compiled<embedded::extension_schema>();
}

JsonView params_of(JsonView card, std::string_view uri) {
  return card["capabilities"]["extensions"].find("uri", uri)["params"];
}

std::string gap_text(JsonView gap) {
  std::string text = concat(gap["subject"].text(), gap["subject"].is_string() ? ": " : "", gap["reason"].text());
  if (gap["omitted"].exists()) return concat(text, ' ', compact_json(gap["omitted"]), " are left out.");
  return gap["count"].exists() ? concat(text, " (", compact_json(gap["count"]), ')') : text;
}

std::string camel_case(std::string_view snake_case) {
  std::string camel;
  char previous = 0;
  for (const char c : snake_case) {
    if (previous == '_' && c >= 'a' && c <= 'z') {
      camel.back() = static_cast<char>(c - 'a' + 'A');
    } else {
      camel += c;
    }
    previous = c;
  }
  return camel;
}

}  // namespace cowork
