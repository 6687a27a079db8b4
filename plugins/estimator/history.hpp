#pragma once

#include "kit/request.hpp"
#include "statistics.hpp"

namespace cowork {

inline constexpr std::string_view recorded_tasks_file = "tasks.jsonl";

/// What an estimate or a backtest rests on.
struct Basis {
  std::string model;
  bool is_last_used = false;  // because no default model is known
  std::string price_class = "unknown";
  bool is_free = false;
  bool is_subscription = false;
  Endings tasks;  // oldest first

  [[nodiscard]] Measure cost_measure() const { return is_free ? Measure::cost_on_free_model : Measure::cost; }
};

/// Settles the model, and merges its latest `count` tasks from all sources. Throws if there is no model.
Basis read_basis(const Request &request, size_t count);

}  // namespace cowork
