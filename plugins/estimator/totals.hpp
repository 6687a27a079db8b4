#pragma once

#include <set>

#include "kit/rates.hpp"
#include "spending.hpp"

namespace cowork {

struct Total {
  size_t tasks = 0;
  double cost_usd = 0;  // of what has a price
  std::array<uint64_t, token_kinds> tokens{};
  bool has_priced = false, has_unpriced = false;

  /// Nothing if all that it holds lacks a price.
  [[nodiscard]] std::optional<double> cost() const {
    return has_unpriced && !has_priced ? std::nullopt : std::optional(rounded_usd(cost_usd));
  }
  [[nodiscard]] uint64_t cache_writes() const { return tokens[Rates::cache_write_5m] + tokens[Rates::cache_write_1h]; }
};

enum class Grouping : uint8_t { model, project, day, task };
inline constexpr std::array<std::string_view, 4> grouping_names = {"model", "project", "day", "task"};

struct Totals {
  struct Row : Total {
    std::string key;
    const Ledger::Task *task = nullptr;  // if it is one task's
  };
  Total whole;
  std::vector<Row> rows;  // days and tasks from the oldest, the others from the dearest
  std::set<uint32_t> unpriced_models;
};

/// A task counts in each row in which it made a request. One that made none counts where and when it started.
Totals totals_of(const Spending &spending, const TaskFilter &filter, Grouping grouping);

}  // namespace cowork
