#pragma once

#include "base/json.hpp"

namespace cowork {

struct Change {
  bool raises_risk;
  std::string subject, what;
};

/// By identity, not position. Those that raise risk come first.
std::vector<Change> diff_cards(const JsonView &before, const JsonView &after);

}  // namespace cowork
