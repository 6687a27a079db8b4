#pragma once

#include "base/json.hpp"

namespace cowork {

struct Finding {
  std::string pointer, message;
};

struct Validation {
  std::vector<Finding> problems;  // each makes the card invalid
  std::vector<Finding> notes;
};

/// Checks any card against A2A 1.0, and our extension if it has it.
Validation validate_card(const JsonView &card);

}  // namespace cowork
