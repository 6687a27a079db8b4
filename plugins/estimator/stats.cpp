#include "stats.hpp"

#include <cmath>

#include "base/clock.hpp"
#include "base/iso_time.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "history_file.hpp"
#include "scope.hpp"
#include "totals.hpp"

namespace cowork {
namespace {

constexpr std::array<std::string_view, 5> status_names = {"no prompt", "running", "completed", "failed", "interrupted"};

std::string_view status_of(const Ledger::Task &task) { return status_names.at(static_cast<size_t>(task.status)); }

std::string model_of(const Ledger::Task &task, const Spending &spending) {
  return task.model == Ledger::no_model ? "" : spending.models[task.model].id;
}

/// With the tasks of the history files, each as one request with no tokens.
std::optional<Spending> all_spending(const Request &request, const TaskFilter &filter) {
  std::optional<Spending> spending = read_spending(request, filter.since_ms);
  std::map<std::string, uint32_t, std::less<>> models;
  read_history_files(request, filter, [&](std::string_view model, const Task &task) {
    if (!spending) spending.emplace();
    if (models.empty()) spending->projects.emplace_back();
    const auto [known, is_new] = models.try_emplace(std::string(model), spending->models.size());
    if (is_new) spending->models.push_back({known->first});
    if (task.cost_usd < 0) spending->lacks.emplace(known->second, "no cost was recorded");
    const auto duration_ms = static_cast<int64_t>(std::max(0.0, task.duration_ms));
    spending->requests.push_back(
        {task.time_ms, task.cost_usd, {}, static_cast<uint32_t>(spending->tasks.size()), known->second});
    spending->tasks.push_back({task.time_ms - duration_ms, task.time_ms, duration_ms,
                               static_cast<uint32_t>(spending->projects.size() - 1), known->second, task.status});
  });
  return spending;
}

void add_members(const Total &total, Json &object) {
  object.add("tasks", total.tasks);
  object.add("costUsd", total.cost());
  object.add("inputTokens", total.tokens[Rates::input]);
  object.add("outputTokens", total.tokens[Rates::output]);
  object.add("cacheReadTokens", total.tokens[Rates::cache_read]);
  object.add("cacheWriteTokens", total.cache_writes());
}

Json stats_json(const Totals &totals, const Spending &spending) {
  Json whole = Json::object();
  add_members(totals.whole, whole);
  Json rows = Json::array();
  for (const Totals::Row &row : totals.rows) {
    Json item = Json::object({{"key", Json::text_or_null(row.key)}});
    add_members(row, item);
    if (row.task != nullptr) {
      item.add("status", row.task->status == TaskStatus::no_task ? Json() : Json(status_of(*row.task)));
      item.add("model", Json::text_or_null(model_of(*row.task, spending)));
      item.add("project", Json::text_or_null(spending.projects[row.task->project]));
      item.add("durationMs", row.task->duration_ms > 0 ? Json(row.task->duration_ms) : Json());
    }
    rows.push(std::move(item));
  }
  std::set<std::string> unpriced;
  for (const uint32_t model : totals.unpriced_models) unpriced.insert(spending.models[model].id);
  return Json::object({{"totals", std::move(whole)},
                       {"rows", std::move(rows)},
                       {"unpriced", std::vector(unpriced.begin(), unpriced.end())},
                       {"unreadable", spending.unreadable()}});
}

/// "950", "12.4K", "3.1M".
std::string tokens_text(uint64_t count) {
  auto scaled = static_cast<double>(count);
  for (const auto *unit : {"", "K", "M"}) {
    if (scaled < 999.95) return fixed_text(scaled, count < 1000 ? 0 : 1) + unit;
    scaled /= 1000;
  }
  return fixed_text(scaled, 1) + 'B';
}

std::vector<std::string> cells_of(std::vector<std::string> cells, const Total &total) {
  for (const auto kind : {Rates::input, Rates::output, Rates::cache_read})
    cells.push_back(tokens_text(total.tokens[kind]));
  cells.push_back(tokens_text(total.cache_writes()));
  cells.push_back(spent_text(total.cost(), !total.has_unpriced));
  return cells;
}

std::string stats_table(const Totals &totals, const Spending &spending, Grouping grouping) {
  using Cells = std::vector<std::string>;
  constexpr std::array headings = {"MODEL", "PROJECT", "DAY"};
  constexpr double longest_bar = 24;
  const bool is_by_task = grouping == Grouping::task;
  Cells heading = is_by_task ? Cells{"STARTED", "STATUS", "MODEL", "TOOK"}
                             : Cells{headings.at(static_cast<size_t>(grouping)), "TASKS"};
  Cells last = is_by_task ? Cells{"Total", counted(totals.whole.tasks, "task"), "", ""}
                          : Cells{"Total", concat(totals.whole.tasks)};
  heading.insert(heading.end(), {"INPUT", "OUTPUT", "CACHE READ", "CACHE WRITE", "COST"});

  double dearest = 0;
  for (const Totals::Row &row : totals.rows) dearest = std::max(dearest, row.cost_usd);
  std::vector<Cells> table = {heading};
  for (const Totals::Row &row : totals.rows) {
    const Ledger::Task *task = row.task;
    table.push_back(cells_of(
        task == nullptr ? Cells{row.key.empty() ? "not known" : row.key, concat(row.tasks)}
                        : Cells{local_time(task->started_ms), std::string(status_of(*task)), model_of(*task, spending),
                                task->duration_ms > 0 ? duration_text(static_cast<double>(task->duration_ms)) : ""},
        row));
    if (row.cost_usd > 0)
      table.back().emplace_back(static_cast<size_t>(std::ceil(longest_bar * row.cost_usd / dearest)), '#');
  }
  table.push_back(cells_of(last, totals.whole));
  if (spending.unreadable() > 0) table.back().back() = spent_text(totals.whole.cost(), false);
  return table_text(table);
}

std::string stats_text(const Request &request, const Totals &totals, const Spending &spending, Grouping grouping) {
  std::string text = concat(stats_table(totals, spending, grouping), '\n', costs_sentence(spending), '\n');
  if (totals.unpriced_models.empty()) return text;
  std::set<std::string> names;
  for (const uint32_t model : totals.unpriced_models) names.insert(spending.unpriced_name(model));
  text += printable(concat("Unpriced, and left out of the costs: ", join(names, ", "), '.')) + '\n';
  return spending.is_at_list_prices ? text + printable(pricing_advice(request)) + '\n' : text;
}

}  // namespace

Json show_stats(const Request &request) {
  const TaskFilter filter = filter_of(request);
  const auto grouping = static_cast<Grouping>(std::ranges::find(grouping_names, request.option("by").text_or("model")) -
                                              grouping_names.begin());
  const Spending spending = all_spending(request, filter).value_or(Spending());
  const Totals totals = totals_of(spending, filter, grouping);
  if (request.wants_json()) return Json::object({{"json", stats_json(totals, spending)}});
  if (totals.rows.empty() && totals.whole.tasks == 0)
    return Json::object({{"text", printable(concat("No task is on record", scope_text(filter), '.'))}});
  return Json::object({{"text", stats_text(request, totals, spending, grouping)}});
}

Json provide_spent(const Request &request) {
  constexpr int64_t day_ms = 86'400'000;
  const TaskFilter filter{now_epoch_ms() -
                          day_ms * std::clamp<int64_t>(request.params()["days"].integer().value_or(30), 0, 10'000)};
  const auto spending = all_spending(request, filter);
  if (!spending) return {};
  const Total total = totals_of(*spending, filter, Grouping::model).whole;
  return Json::object({{"costUsd", total.cost()}, {"complete", !total.has_unpriced && spending->unreadable() == 0}});
}

}  // namespace cowork
