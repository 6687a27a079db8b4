#pragma once

#include "review/finding.hpp"

namespace cowork {

struct Change {
  bool raises_risk;
  std::string subject, what;
  std::optional<review::Finding> finding;  // for one in the details

  [[nodiscard]] review::Finding as_finding() const;
};

/// By identity, not position. Those that raise risk come first.
std::vector<Change> diff_cards(const JsonView &before, const JsonView &after);

// Its parts for two of our extensions. Each takes their params, and a card that lacked them has no changes.
std::vector<Change> diff_permissions(JsonView before, JsonView after);
std::vector<Change> diff_details(JsonView before, JsonView after);

/// How many values of these details cannot be compared whole.
size_t masked_values_in(JsonView details);

}  // namespace cowork
