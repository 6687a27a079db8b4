#include "totals.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/iso_time.hpp"
#include "base/numbering.hpp"

namespace cowork {
namespace {

constexpr uint32_t no_row = UINT32_MAX;

void add(Total &total, const Ledger::Request &paid) {
  const auto counts = paid.tokens.by_kind();
  for (size_t kind = 0; kind < token_kinds; ++kind) total.tokens[kind] += counts[kind];
  total.cost_usd += std::max(0.0, paid.cost_usd);
  total.has_unpriced |= paid.cost_usd < 0;
  total.has_priced |= paid.cost_usd > 0 || (paid.cost_usd == 0 && paid.tokens.total() > 0);
}

class Tally {
 public:
  Tally(const Spending &spending, Grouping grouping)
      : spending_(spending), grouping_(grouping), last_rows_(spending.tasks.size(), no_row) {}

  void add_request(const Ledger::Request &paid) {
    const uint32_t row = row_for(paid.task, paid.model, paid.time_ms);
    add(totals_.whole, paid);
    add(totals_.rows[row], paid);
    if (paid.cost_usd < 0) totals_.unpriced_models.insert(paid.model);
    count_task(paid.task, row);
  }

  void add_task_with_no_request(uint32_t task) {
    if (spending_.tasks[task].status == TaskStatus::no_task) return;
    if (grouping_ == Grouping::model) {
      ++totals_.whole.tasks;
    } else {
      count_task(task, row_for(task, Ledger::no_model, spending_.tasks[task].started_ms));
    }
  }

  Totals finish() {
    const bool is_by_time = grouping_ == Grouping::day || grouping_ == Grouping::task;
    std::ranges::sort(totals_.rows, {}, [&](const Totals::Row &row) {
      return std::tuple(row.task != nullptr ? row.task->started_ms : 0, is_by_time ? 0 : -row.cost_usd,
                        std::string_view(row.key), row.task);
    });
    return std::move(totals_);
  }

 private:
  void count_task(uint32_t task, uint32_t row) {
    if (last_rows_[task] == row || spending_.tasks[task].status == TaskStatus::no_task) return;
    if (std::exchange(last_rows_[task], row) == no_row) ++totals_.whole.tasks;
    if (counted_.insert(uint64_t{task} << 32U | row).second) ++totals_.rows[row].tasks;
  }

  uint32_t row_for(uint32_t task, uint32_t model, int64_t time_ms) {
    // Every time zone starts its day on a quarter of an hour.
    constexpr int64_t quarter_hour_ms = 900'000;
    const Ledger::Task &owner = spending_.tasks[task];
    const std::array<int64_t, grouping_names.size()> marks = {model, owner.project, time_ms / quarter_hour_ms, task};
    const auto [known, is_new] = rows_by_mark_.try_emplace(marks.at(static_cast<size_t>(grouping_)), no_row);
    if (!is_new) return known->second;

    if (grouping_ == Grouping::task) {
      totals_.rows.push_back({{}, iso_time(owner.started_ms), &owner});
      return known->second = static_cast<uint32_t>(totals_.rows.size() - 1);
    }
    const std::string key = grouping_ == Grouping::day     ? local_day(time_ms)
                            : grouping_ == Grouping::model ? spending_.models[model].id
                                                           : spending_.projects[owner.project];
    known->second = keys_.number_of(key);
    if (known->second == totals_.rows.size()) totals_.rows.push_back({{}, key});
    return known->second;
  }

  const Spending &spending_;
  Grouping grouping_;
  Totals totals_;
  Numbering<std::string> keys_;
  std::unordered_map<int64_t, uint32_t> rows_by_mark_;
  std::vector<uint32_t> last_rows_;  // of each task
  std::unordered_set<uint64_t> counted_;
};

}  // namespace

Totals totals_of(const Spending &spending, const TaskFilter &filter, Grouping grouping) {
  const auto in_scope = each_of(spending.projects, [&](const std::string &path) { return filter.has_project(path); });
  const auto counts = [&](uint32_t task, int64_t time_ms) {
    return time_ms >= filter.since_ms && in_scope[spending.tasks[task].project];
  };
  Tally tally(spending, grouping);
  for (const Ledger::Request &paid : spending.requests) {
    if (counts(paid.task, paid.time_ms)) tally.add_request(paid);
  }
  for (uint32_t task = 0; task < spending.tasks.size(); ++task) {
    if (spending.tasks[task].model == Ledger::no_model && counts(task, spending.tasks[task].started_ms))
      tally.add_task_with_no_request(task);
  }
  return tally.finish();
}

}  // namespace cowork
