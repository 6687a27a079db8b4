#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "agents/task.hpp"

namespace cowork {

inline constexpr size_t window_tasks = 30;
inline constexpr size_t fewest_values = 3;

/// Not a vector, which would need twice the memory to grow.
using Endings = std::deque<Ending>;

enum class Measure : uint8_t { cost, cost_on_free_model, duration };

/// The task's value, if it belongs in that sample.
std::optional<double> value_of(const Ending &task, Measure measure);

/// In ascending order.
std::vector<double> sample_of(const Endings &tasks, Measure measure);

struct Statistics {
  double median = 0, mean = 0;
  double p90 = 0;  // nearest rank
  /// The next value stays at or below this 9 times in 10, which a small sample's p90 does not promise.
  double bound90 = 0;
};

/// Nothing for fewer than `fewest_values`.
std::optional<Statistics> statistics_of(std::span<const double> ascending);

double median_of(std::span<const double> ascending);

/// How each task compares with the estimate that the tasks before it would have given.
struct Backtest {
  size_t tasks = 0, p90_held = 0, bound_held = 0;
  std::optional<double> typical_factor;  // the median of how many times too high or too low it was
};

Backtest backtest(const Endings &oldest_first, Measure measure);

}  // namespace cowork
