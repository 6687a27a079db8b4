#pragma once

#include "base/schema.hpp"

namespace cowork {

inline constexpr std::string_view tool_hints_uri = "urn:cowork-os:agent-card:tool-hints:v1";
inline constexpr std::string_view permissions_uri = "urn:cowork-host:agent-card:permissions:v1";
inline constexpr std::string_view details_uri = "urn:cowork-host:agent-card:details:v1";

const Schema &card_schema();
const Schema &permissions_schema();
const Schema &tool_hints_schema();

/// `section` is one that a plugin's description may name.
const Schema &section_schema(std::string_view section);

/// Those of an extension in any card; absent if it has none.
JsonView params_of(JsonView card, std::string_view uri);
inline JsonView tool_hints_of(JsonView card) { return params_of(card, tool_hints_uri); }

/// A card's gap in words, with its subject and count.
std::string gap_text(JsonView gap);

/// "supported_interfaces" as A2A spells it.
std::string camel_case(std::string_view snake_case);

}  // namespace cowork
