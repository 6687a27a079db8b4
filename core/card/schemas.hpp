#pragma once

#include "base/schema.hpp"

namespace cowork {

inline constexpr std::string_view tool_hints_uri = "urn:cowork-os:agent-card:tool-hints:v1";

const Schema &card_schema();
const Schema &tool_hints_schema();

/// `section` is one that a plugin's description may name.
const Schema &section_schema(std::string_view section);

/// The params of our extension in any card; absent if it has none.
JsonView tool_hints_of(JsonView card);

/// A card's gap in words, with its subject and count.
std::string gap_text(JsonView gap);

/// "supported_interfaces" as A2A spells it.
std::string camel_case(std::string_view snake_case);

}  // namespace cowork
