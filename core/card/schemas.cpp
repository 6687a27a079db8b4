#include "card/schemas.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "embedded/built_in_tools_schema.hpp"
#include "embedded/card_schema.hpp"
#include "embedded/connectors_schema.hpp"
#include "embedded/extension_schema.hpp"
#include "embedded/model_schema.hpp"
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
const Schema &tool_hints_schema() { return compiled<embedded::tool_hints_schema>(); }

const Schema &section_schema(std::string_view section) {
  if (section == "skills") return compiled<embedded::skills_schema>();
  if (section == "builtInTools") return compiled<embedded::built_in_tools_schema>();
  if (section == "connectors") return compiled<embedded::connectors_schema>();
  if (section == "model") return compiled<embedded::model_schema>();
  return compiled<embedded::extension_schema>();
}

JsonView tool_hints_of(JsonView card) {
  return card["capabilities"]["extensions"].find("uri", tool_hints_uri)["params"];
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

bool is_absolute_uri(std::string_view text) {
  const std::string lower = ascii_lower(text);
  const size_t colon = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.");
  return colon != std::string::npos && lower[colon] == ':' && lower[0] >= 'a' && colon + 1 < lower.size() &&
         std::ranges::none_of(lower, [](char c) { return static_cast<unsigned char>(c) <= ' '; });
}

bool is_web_url(std::string_view text) {
  const std::string lower = ascii_lower(text);
  return is_absolute_uri(text) && (lower.starts_with("https://") || lower.starts_with("http://")) &&
         !lower.ends_with("://");
}

}  // namespace cowork
