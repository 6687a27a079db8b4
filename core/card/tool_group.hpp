#pragma once

#include <array>

#include "base/json.hpp"

namespace cowork {

/// What can go wrong with a tool.
enum class ToolGroup : uint8_t { destroys, acts_outside, changes, reads, unstated };

struct ToolGroupRow {
  ToolGroup group;
  std::string_view id;
  std::string_view title;
  std::string_view meaning;
};

inline constexpr auto tool_groups = std::to_array<ToolGroupRow>({
    {ToolGroup::destroys, "destroys", "Can delete or run anything", "removes data, or runs code that the model writes"},
    {ToolGroup::acts_outside, "outside", "Acts outside or spends",
     "sends, pays, drives a browser or desktop, or starts other agents"},
    {ToolGroup::changes, "changes", "Changes things", "is not read-only: can change files, records or settings"},
    {ToolGroup::reads, "reads", "Only reads", "can see data, and changes nothing"},
    {ToolGroup::unstated, "unstated", "Not stated", "nobody says what it does, so it may do anything"},
});

inline const ToolGroupRow &row_of(ToolGroup group) { return tool_groups.at(static_cast<size_t>(group)); }

/// A card's tool, judged by the worse of its hints and its effects.
struct Judgement {
  ToolGroup group;
  bool may_destroy;  // it is known to change things, and nobody says how
  bool reaches_network;
};

Judgement judge_tool(JsonView tool);

}  // namespace cowork
