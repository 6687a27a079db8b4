#pragma once

#include <algorithm>
#include <array>
#include <bitset>

#include "agents/tool_risk.hpp"

namespace cowork {

enum class Effect : uint8_t { reads, writes, deletes, executes, controls, sends, spends, delegates };
inline constexpr auto effect_names = std::to_array<std::string_view>(
    {"reads", "writes", "deletes", "executes", "controls", "sends", "spends", "delegates"});

/// What a tool can do. With none, it affects only the conversation.
class Effects {
 public:
  /// Nothing unless `list` is a list of names that we know: a later release's effect may be of any kind.
  static std::optional<Effects> from_json(JsonView list) {
    Effects effects;
    for (const JsonView name : list.items()) {
      const auto *known = std::ranges::find(effect_names, name.text());
      if (known == effect_names.end()) return std::nullopt;
      effects.bits_.set(static_cast<size_t>(known - effect_names.begin()));
    }
    return list.is_array() ? std::optional(effects) : std::nullopt;
  }

  [[nodiscard]] std::vector<std::string_view> names() const {
    std::vector<std::string_view> names;
    for (size_t i = 0; i < effect_names.size(); ++i) {
      if (bits_[i]) names.push_back(effect_names.at(i));
    }
    return names;
  }

  [[nodiscard]] bool has(Effect effect) const { return bits_[static_cast<size_t>(effect)]; }
  [[nodiscard]] bool only_reads() const { return bits_.count() == (has(Effect::reads) ? 1U : 0U); }
  [[nodiscard]] bool destroys() const { return has(Effect::deletes) || has(Effect::executes); }

  /// The hints of a tool that has no risk level.
  [[nodiscard]] ToolRisk implied_risk() const {
    return {only_reads(), destroys() ? std::optional(true) : std::nullopt};
  }

 private:
  std::bitset<effect_names.size()> bits_;
};

}  // namespace cowork
