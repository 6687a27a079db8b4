#pragma once

#include "base/json.hpp"

namespace cowork {

/// How a tool behaves. Unset means that nobody said, and is null on the card.
struct ToolRisk {
  std::optional<bool> read_only;
  std::optional<bool> destructive;

  /// From read, write, destructive, system, network or unrated.
  static ToolRisk of_level(std::string_view level) {
    if (level == "unrated") return {};
    return {level == "read", level == "destructive" ? std::optional(true) : std::nullopt};
  }

  bool operator==(const ToolRisk &) const = default;
  [[nodiscard]] bool contradicts_itself() const { return read_only == true && destructive == true; }

  /// Either hint, if true, settles the other. In MCP, destructiveHint counts only for a tool that is not read-only.
  [[nodiscard]] ToolRisk derived() const {
    if (read_only == true) return {true, false};
    if (destructive == true) return {false, true};
    return *this;
  }

  /// Adds readOnly, destructive, reversible and costClass to a card's tool.
  void describe(Json &tool, std::string_view cost_class) const {
    const ToolRisk shown = derived();
    tool.add("readOnly", shown.read_only);
    tool.add("destructive", shown.destructive);
    tool.add("reversible", shown.read_only == true || shown.destructive == true ? shown.read_only : std::nullopt);
    tool.add("costClass", cost_class);
  }
};

inline ToolRisk stated_risk(JsonView tool) {
  return {tool["readOnlyHint"].boolean(), tool["destructiveHint"].boolean()};
}

}  // namespace cowork
