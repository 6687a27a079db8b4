#include "statistics.hpp"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace cowork {
namespace {

double t90(size_t degrees_of_freedom) {
  // A backtest asks for the same few quantiles once a task.
  thread_local std::array<double, window_tasks> known{};
  double &quantile = known.at(degrees_of_freedom);
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  if (quantile == 0)
    quantile = boost::math::quantile(
        boost::math::students_t_distribution<double, InDouble>(static_cast<double>(degrees_of_freedom)), 0.9);
  return quantile;
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The one-sided Student-t prediction bound on logarithms.
double bound_of(std::span<const double> ascending) {
  std::vector<double> logs;
  logs.reserve(ascending.size());
  for (const double value : ascending) {
    if (value > 0) logs.push_back(std::log(value));
  }
  // Only a free model has zeros. Equal values would come back from exp(log()) a hair too low.
  if (logs.size() < fewest_values || ascending.front() == ascending.back()) return ascending.back();
  const auto n = static_cast<double>(logs.size());
  const double mean = mean_of(logs);
  double squares = 0;
  for (const double log : logs) squares += (log - mean) * (log - mean);
  return std::exp(mean + t90(logs.size() - 1) * std::sqrt(squares / (n - 1)) * std::sqrt(1 + 1 / n));
}

}  // namespace

std::optional<double> value_of(const Ending &task, Measure measure) {
  if (measure == Measure::duration)
    return task.status == TaskStatus::completed && task.duration_ms > 0 ? std::optional(task.duration_ms)
                                                                        : std::nullopt;
  const bool recorded = task.cost_usd > 0 || (task.cost_usd == 0 && measure == Measure::cost_on_free_model);
  return recorded ? std::optional(task.cost_usd) : std::nullopt;
}

std::vector<double> sample_of(const Endings &tasks, Measure measure) {
  std::vector<double> sample;
  sample.reserve(tasks.size());
  for (const Ending &task : tasks) {
    if (const auto value = value_of(task, measure)) sample.push_back(*value);
  }
  std::ranges::sort(sample);
  return sample;
}

double median_of(std::span<const double> ascending) {
  return (ascending[(ascending.size() - 1) / 2] + ascending[ascending.size() / 2]) / 2;
}

std::optional<Statistics> statistics_of(std::span<const double> ascending) {
  if (ascending.size() < fewest_values) return std::nullopt;
  return Statistics{.median = median_of(ascending),
                    .mean = mean_of(ascending),
                    .p90 = ascending[(9 * ascending.size() + 9) / 10 - 1],
                    .bound90 = bound_of(ascending)};
}

Backtest backtest(const Endings &oldest_first, Measure measure) {
  Backtest result;
  std::vector<double> factors;
  factors.reserve(oldest_first.size());
  std::vector<double> sample;
  for (size_t i = 0; i < oldest_first.size(); ++i) {
    const auto actual = value_of(oldest_first[i], measure);
    const auto estimate = statistics_of(sample);
    // The window slides, and stays in order.
    if (actual) sample.insert(std::ranges::upper_bound(sample, *actual), *actual);
    if (const auto oldest = i >= window_tasks ? value_of(oldest_first[i - window_tasks], measure) : std::nullopt) {
      sample.erase(std::ranges::lower_bound(sample, *oldest));
    }
    if (!actual || !estimate) continue;
    ++result.tasks;
    result.p90_held += *actual <= estimate->p90 ? 1U : 0U;
    result.bound_held += *actual <= estimate->bound90 ? 1U : 0U;
    if (*actual > 0 && estimate->median > 0)
      factors.push_back(std::max(*actual / estimate->median, estimate->median / *actual));
  }
  std::ranges::sort(factors);
  if (!factors.empty()) result.typical_factor = median_of(factors);
  return result;
}

}  // namespace cowork
