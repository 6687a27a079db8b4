#include <unordered_map>

#include "answers.hpp"
#include "base/numbering.hpp"
#include "base/packing.hpp"
#include "setup/cache.hpp"

namespace cowork::cowork_os {
namespace {

uint32_t count_of(int64_t stored) { return static_cast<uint32_t>(std::clamp<int64_t>(stored, 0, UINT32_MAX)); }

Ledger ledger_in(Database &database, int64_t since_ms) {
  Ledger ledger;
  if (!database.has_table("llm_call_events")) return ledger;
  auto folders = read_workspaces(database);
  Numbering<Ledger::Model> models;
  Numbering<std::string> projects;
  std::unordered_map<std::string, uint32_t> tasks;  // by id; calls whose task was deleted, by workspace
  const auto task =
      database.query("SELECT status, created_at, coalesce(completed_at - created_at, 0) FROM tasks WHERE id = ?1");
  // With no date, the index by time would only make SQLite read the table in another order.
  const auto calls = database.query(
      concat("SELECT task_id, workspace_id, timestamp, cost, input_tokens, output_tokens, cached_tokens, ",
             "coalesce(nullif(model_id, ''), nullif(model_key, ''), 'unknown'), provider_type FROM llm_call_events ",
             "WHERE success = 1", since_ms == INT64_MIN ? "" : concat(" AND timestamp >= ", since_ms)));
  while (calls->next()) {
    const uint32_t model = models.number_of({std::string(calls->text(7)), std::string(calls->text(8))});
    const int64_t time_ms = calls->integer(2);
    const std::string id = calls->text(0).empty() ? concat('\n', calls->text(1)) : std::string(calls->text(0));
    const auto [known, is_new] = tasks.try_emplace(id, ledger.tasks.size());
    if (is_new) {
      Ledger::Task &added = ledger.tasks.emplace_back(Ledger::Task{
          .started_ms = time_ms, .project = projects.number_of(folders[std::string(calls->text(1))]), .model = model});
      if (task->with(id).next()) {
        added.status = std::max(TaskStatus::running, status_named(task->text(0)));
        added.started_ms = task->integer(1);
        added.duration_ms = task->integer(2);
      }
    }
    Ledger::Task &owner = ledger.tasks[known->second];
    owner.ended_ms = std::max(owner.ended_ms, time_ms);
    // The cached tokens are among the input's.
    const Tokens tokens{.input = count_of(calls->integer(4) - count_of(calls->integer(6))),
                        .output = count_of(calls->integer(5)),
                        .cache_read = count_of(calls->integer(6))};
    ledger.requests.push_back({time_ms, std::max(0.0, calls->real(3)), tokens, known->second, model});
  }
  ledger.models = models.take();
  ledger.projects = projects.take();
  return ledger;
}

std::string packed(const Ledger &ledger) {
  Packer packer;
  packer.list(ledger.tasks);
  packer.list(ledger.requests);
  packer.value(ledger.projects.size());
  for (const std::string &project : ledger.projects) packer.list(project);
  for (const auto &[id, provider] : ledger.models) {
    packer.list(id);
    packer.list(provider);
  }
  return std::move(packer.bytes);
}

Ledger unpacked(std::string_view bytes) {
  Unpacker unpacker(bytes);
  const auto tasks = unpacker.list<Ledger::Task>();
  const auto requests = unpacker.list<Ledger::Request>();
  Ledger ledger{.tasks = {tasks.begin(), tasks.end()}, .requests = {requests.begin(), requests.end()}};
  ledger.projects.resize(unpacker.value<size_t>());
  for (std::string &project : ledger.projects) project = unpacker.text();
  while (unpacker.has_more()) ledger.models.push_back({unpacker.text(), unpacker.text()});
  return ledger;
}

}  // namespace

std::map<std::string, std::string, std::less<>> read_workspaces(Database &database) {
  std::map<std::string, std::string, std::less<>> folders;
  if (!database.has_table("workspaces")) return folders;
  for (const auto rows = database.query("SELECT id, path FROM workspaces"); rows->next();)
    folders.emplace(rows->text(0), rows->text(1));
  return folders;
}

Ledger read_ledger(const Path &profile, int64_t since_ms) {
  // From the start of a day, so that the last 30 days are the same question all day.
  constexpr int64_t day_ms = 86'400'000;
  since_ms = since_ms > 0 ? since_ms / day_ms * day_ms : INT64_MIN;
  const auto stamps = stamps_at_rest(profile);
  const std::string slot = concat(since_ms == INT64_MIN ? "ledger of " : "recent ledger of ", profile);
  const std::string inputs =
      concat(stamps.value_or(""), since_ms, ' ', sizeof(Ledger::Task), ' ', sizeof(Ledger::Request));
  if (const auto file = stamps ? cached_bytes(slot, inputs) : std::nullopt) return unpacked(file->bytes);
  Ledger ledger;
  Database::read(profile, [&](Database &database) { ledger = ledger_in(database, since_ms); });
  if (stamps) cache_bytes(slot, inputs, packed(ledger));
  return ledger;
}

}  // namespace cowork::cowork_os
