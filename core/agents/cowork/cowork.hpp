#pragma once

#include "agents/registry.hpp"

namespace cowork::cowork_os {

inline constexpr std::string_view id = "cowork";
inline constexpr std::string_view product_name = "CoWork OS";

std::unique_ptr<Agent> open(Places places, Watch watch);

/// Takes off what CoWork's own `agent-card` command puts around a card.
Json parse_own_output(std::string_view bytes, JsonSyntax syntax);
bool is_own_card(JsonView card, JsonView tool_hints);

bool is_stricter_mode(std::string_view mode, std::string_view than);

}  // namespace cowork::cowork_os
