#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "agents/ledger.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace cowork {

/// In CoWork's words, which history files use too. no_task for any other.
inline TaskStatus status_named(std::string_view word) {
  if (word == "completed") return TaskStatus::completed;
  if (word == "failed") return TaskStatus::failed;
  if (is_one_of(word, {"cancelled", "canceled", "interrupted"})) return TaskStatus::interrupted;
  const bool goes_on = is_one_of(word, {"pending", "queued", "planning", "executing", "paused", "blocked", "running"});
  return goes_on ? TaskStatus::running : TaskStatus::no_task;
}

/// How a task on one model ended. An estimate may hold millions of these.
struct Ending {
  int64_t time_ms = 0;  // of its latest call
  TaskStatus status = TaskStatus::failed;
  bool includes_waits = true;  // for a person's approval, in the duration
  uint32_t arrival = 0;        // orders those of one time
  double cost_usd = -1;        // negative if not recorded
  double duration_ms = 0;      // not positive if not recorded
};

struct Task : Ending {
  std::string provider;  // empty if not recorded
};

/// Which tasks the user asks about.
struct TaskFilter {
  int64_t since_ms = INT64_MIN;
  std::vector<Path> project;  // each way to spell its folder; none for all projects

  [[nodiscard]] bool has_project(const Path &folder) const {
    return project.empty() || std::ranges::any_of(project, [&](const Path &own) { return lies_in(folder, own); });
  }
};

struct HistoryQuery {
  std::string model;
  size_t count = SIZE_MAX;  // of the latest tasks
  TaskFilter filter;
};

struct ModelUse {
  std::string model;
  int64_t time_ms = 0;
};

}  // namespace cowork
