#pragma once

#include "history.hpp"

namespace cowork {

/// The members that docs/estimates.md lists.
Json estimate_json(const Basis &basis, size_t prompt_chars);

/// The summary, and a histogram of each sample.
std::string estimate_text(const Basis &basis);

}  // namespace cowork
