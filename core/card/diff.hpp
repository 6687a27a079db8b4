#pragma once

#include "base/json.hpp"

namespace cowork {

struct Change {
  bool raises_risk;
  std::string subject, what;
};

/// By identity, not position. Those that raise risk come first.
std::vector<Change> diff_cards(const JsonView &before, const JsonView &after);

// Its parts for two of our extensions. Each takes their params, and a card that lacked them has no changes.
std::vector<Change> diff_permissions(JsonView before, JsonView after);
std::vector<Change> diff_details(JsonView before, JsonView after, bool permissions_only_tightened);

/// How many values of these details cannot be compared whole.
size_t masked_values_in(JsonView details);

/// Whether a hook on `event` may be a guard, so that removing it is a risk.
bool can_block_a_tool(std::string_view event);

}  // namespace cowork
