#include "card/tool_group.hpp"

#include "agents/effects.hpp"

namespace cowork {
namespace {

using enum ToolGroup;

ToolGroup by_hints(JsonView tool) {
  // Where a card disagrees with itself, the worse reading counts.
  if (tool["destructive"].is_true() || stated_risk(tool).derived().destructive == true) return destroys;
  if (tool["readOnly"].is_false() || tool["readOnlyHint"].is_false()) return changes;
  if (tool["readOnly"].is_true()) return reads;
  return tool["destructive"].is_false() ? changes : unstated;
}

ToolGroup by_effects(const std::optional<Effects> &effects) {
  using enum Effect;
  if (!effects) return unstated;
  if (effects->destroys()) return destroys;
  if (std::ranges::any_of(std::array{sends, spends, controls, delegates},
                          [&](Effect effect) { return effects->has(effect); }))
    return acts_outside;
  return effects->only_reads() ? ToolGroup::reads : changes;
}

}  // namespace

Judgement judge_tool(JsonView tool) {
  const auto effects = Effects::from_json(tool["effects"]);
  ToolGroup group = std::min(by_hints(tool), by_effects(effects));
  // Effects that we cannot read are not harmless ones.
  if (tool["effects"].lists("deletes") || tool["effects"].lists("executes")) group = destroys;
  if (group == reads && !effects && !tool["effects"].is_null()) group = unstated;
  const bool has_shell = tool["effects"].lists("executes");
  return {.group = group,
          .may_destroy = group == changes && !effects && !tool["destructive"].is_false(),
          .reaches_network = has_shell || tool["network"].boolean().value_or(tool["costClass"].text() != "local")};
}

}  // namespace cowork
