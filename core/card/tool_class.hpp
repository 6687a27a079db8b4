#pragma once

#include <array>

#include "base/json.hpp"

namespace cowork {

/// What a card's tool amounts to for a reader, the most worrying first.
enum class ToolClass : uint8_t { destructive, unstated, writes, read_only };
inline constexpr std::array tool_classes = {ToolClass::destructive, ToolClass::unstated, ToolClass::writes,
                                            ToolClass::read_only};

inline ToolClass class_of(JsonView tool) {
  if (tool["destructive"].is_true()) return ToolClass::destructive;
  // Where a card disagrees with itself, the worse reading counts.
  if (tool["destructiveHint"].is_true() && !tool["readOnlyHint"].is_true()) return ToolClass::destructive;
  if (tool["readOnly"].is_true()) return ToolClass::read_only;
  return tool["destructive"].is_false() ? ToolClass::writes : ToolClass::unstated;
}

inline std::string_view label_of(ToolClass tool_class) {
  constexpr std::array<std::string_view, 4> labels = {"destructive", "not stated", "non-destructive", "read-only"};
  return labels.at(static_cast<size_t>(tool_class));
}

}  // namespace cowork
