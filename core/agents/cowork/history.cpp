#include <algorithm>
#include <map>

#include "answers.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "database.hpp"

namespace cowork::cowork_os {
namespace {

/// The calls that count for `model`, which is bound as ?1.
std::string counting(std::string_view model) {
  // At these two providers, CoWork's key for a Claude model lacks the "claude-", and its id may have a date.
  const auto *by_short_key = " OR (model_key = substr(?1, 8) AND provider_type IN ('anthropic', 'bedrock'))";
  // The model comes first: most rows fail on it, before the later columns are even located.
  return concat("(model_id = ?1 OR model_key = ?1", model.starts_with("claude-") ? by_short_key : "",
                ") AND success = 1 AND task_id IS NOT NULL");
}

constexpr std::string_view ended = "status IN ('completed', 'failed', 'cancelled', 'interrupted')";
constexpr std::string_view outcome = "status, coalesce(completed_at - created_at, 0)";

std::string sql_text(std::string_view text) { return concat('\'', replace_all(text, "'", "''"), '\''); }

using TasksById = std::map<std::string, Task, std::less<>>;

/// For an old task with a recent follow-up. SQLite takes the index by task where CoWork has one.
void total_from_whole_table(Database &database, const std::string &model, TasksById &tasks) {
  std::string ids;
  for (auto &[id, task] : tasks) {
    task.cost_usd = 0;
    ids += concat(ids.empty() ? "" : ",", sql_text(id));
  }
  const auto calls = database.query(
      concat("SELECT task_id, cost FROM llm_call_events WHERE task_id IN (", ids, ") AND ", counting(model)));
  for (calls->with(model); calls->next();) tasks.find(calls->text(0))->second.cost_usd += calls->real(1);
}

/// CoWork has no index by model, and we must not add one. So this reads the newest calls through
/// the index by time, and gives up once that is no longer much cheaper than reading the whole table.
std::optional<std::vector<Task>> tasks_from_recent_calls(Database &database, const std::string &model, size_t count) {
  const auto edge = database.query(
      "SELECT timestamp FROM llm_call_events ORDER BY timestamp DESC LIMIT 1 "
      "OFFSET max(2000, min(20000, coalesce((SELECT max(rowid) FROM llm_call_events), 0) / 100))");
  const int64_t edge_ms = edge->next() ? edge->integer(0) : INT64_MIN;

  const auto calls = database.query(
      concat("SELECT task_id, timestamp, cost, provider_type FROM llm_call_events WHERE timestamp >= ?2 AND ",
             counting(model), " ORDER BY timestamp DESC"));
  const auto task = database.query(concat("SELECT ", outcome, ", created_at FROM tasks WHERE id = ?1 AND ", ended));
  TasksById tasks;
  // No call is older than its task, so the totals are whole once the oldest task's creation is passed.
  int64_t oldest_ms = INT64_MAX;
  for (calls->with(model, edge_ms); calls->next() && (tasks.size() < count || calls->integer(1) >= oldest_ms);) {
    const std::string_view id = calls->text(0);
    if (const auto known = tasks.find(id); known != tasks.end()) {
      known->second.cost_usd += calls->real(2);
    } else if (tasks.size() < count && task->with(id).next()) {
      tasks.emplace(id, Task{{calls->integer(1), status_named(task->text(0)), true, 0, calls->real(2), task->real(1)},
                             std::string(calls->text(3))});
      oldest_ms = std::min(oldest_ms, task->integer(2));
    }
  }
  if (tasks.size() < count && edge_ms != INT64_MIN) return std::nullopt;
  if (oldest_ms < edge_ms) total_from_whole_table(database, model, tasks);
  return each_of(tasks, &TasksById::value_type::second);
}

/// Follows a WHERE on `latest` and `tasks`.
std::string narrowed(Database &database, const TaskFilter &filter) {
  std::string conditions = filter.since_ms == INT64_MIN ? "" : concat(" AND latest >= ", filter.since_ms);
  if (filter.project.empty()) return conditions;
  std::vector<std::string> ids;
  for (const auto &[id, path] : read_workspaces(database)) {
    if (filter.has_project(path)) ids.push_back(sql_text(id));
  }
  return concat(conditions, ids.empty() ? " AND 0" : concat(" AND tasks.workspace_id IN (", join(ids, ","), ')'));
}

std::vector<Task> tasks_from_whole_table(Database &database, const HistoryQuery &query, const std::string &conditions) {
  const auto &[model, count, filter] = query;
  // NOT INDEXED: walking the index by task would read the table in random order.
  const auto rows = database.query(
      concat("SELECT latest, ", outcome, ", total, provider_type FROM (SELECT task_id, max(timestamp) AS latest, ",
             "sum(cost) AS total, provider_type FROM llm_call_events NOT INDEXED WHERE ", counting(model),
             " GROUP BY task_id) CROSS JOIN tasks ON tasks.id = task_id WHERE ", ended, conditions,
             " ORDER BY latest DESC LIMIT ?2"));
  std::vector<Task> tasks;
  for (rows->with(model, static_cast<int64_t>(count)); rows->next();) {
    tasks.push_back({{rows->integer(0), status_named(rows->text(1)), true, 0, rows->real(3), rows->real(2)},
                     std::string(rows->text(4))});
  }
  return tasks;
}

std::vector<Task> read_tasks(const Path &profile, const HistoryQuery &query) {
  std::vector<Task> tasks;
  Database::read(profile, [&](Database &database) {
    if (!database.has_table("llm_call_events")) return;
    const std::string conditions = narrowed(database, query.filter);
    const bool are_recent = query.count != SIZE_MAX && conditions.empty();
    auto recent = are_recent ? tasks_from_recent_calls(database, query.model, query.count) : std::nullopt;
    tasks = recent ? std::move(*recent) : tasks_from_whole_table(database, query, conditions);
  });
  return tasks;
}

/// Each as [model, when it was used last].
Json query_models_used(const Path &profile, size_t count) {
  constexpr std::string_view model = "coalesce(nullif(model_key, ''), model_id) AS model";
  constexpr std::string_view usable = " WHERE success = 1 AND task_id IS NOT NULL AND model <> ''";
  Json models;
  Database::read(profile, [&](Database &database) {
    models = Json::array();
    if (!database.has_table("llm_call_events")) return;
    const auto rows =
        database.query(count == 1 ? concat("SELECT ", model, ", timestamp FROM llm_call_events", usable,
                                           " ORDER BY timestamp DESC LIMIT ?1")
                                  : concat("SELECT ", model, ", max(timestamp) FROM llm_call_events NOT INDEXED",
                                           usable, " GROUP BY 1 ORDER BY 2 DESC LIMIT ?1"));
    for (rows->with(static_cast<int64_t>(count)); rows->next();)
      models.push(Json::array({repaired_utf8(rows->text(0)), rows->integer(1)}));
  });
  return models;
}

}  // namespace

std::vector<Task> read_history(const Path &profile, const HistoryQuery &query) {
  const std::string asked = concat(query.filter.since_ms, paths_text(query.filter.project));
  const Json rows = cached_until_written(profile, concat(query.count, " tasks on ", query.model), asked, [&] {
    Json list = Json::array();
    for (const Task &task : read_tasks(profile, query)) {
      list.push(
          Json::array({task.time_ms, static_cast<int>(task.status), task.cost_usd, task.duration_ms, task.provider}));
    }
    return list;
  });
  std::vector<Task> tasks;
  for (const JsonView row : rows.items()) {
    tasks.push_back({{row.at(0).integer().value_or(0), static_cast<TaskStatus>(row.at(1).integer().value_or(0)), true,
                      0, row.at(2).number().value_or(-1), row.at(3).number().value_or(0)},
                     row.at(4).string()});
  }
  return tasks;
}

std::vector<ModelUse> read_models_used(const Path &profile, size_t count) {
  const Json rows =
      cached_until_written(profile, concat(count, " models"), {}, [&] { return query_models_used(profile, count); });
  std::vector<ModelUse> models;
  for (const JsonView row : rows.items()) models.push_back({row.at(0).string(), row.at(1).integer().value_or(0)});
  return models;
}

}  // namespace cowork::cowork_os
