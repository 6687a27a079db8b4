#pragma once

#include "history.hpp"

namespace cowork {

/// The members that docs/estimates.md lists.
Json estimate_json(const Basis &basis, size_t prompt_chars);

/// The summary, and a histogram of each sample.
std::string estimate_text(const Basis &basis);

/// A row for each model, all of which have a task.
std::string comparison_text(const std::vector<Basis> &models);

struct BudgetVerdict {
  bool holds;
  std::string sentence;
};
BudgetVerdict judge_budget(const Basis &basis, double max_usd);

}  // namespace cowork
