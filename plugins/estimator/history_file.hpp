#pragma once

#include <functional>

#include "agents/task.hpp"
#include "base/json.hpp"

namespace cowork {

/// Nothing for a task that is still in progress. Throws if `line` is no valid task.
std::optional<Task> read_task(JsonView line);

/// Reads a JSON Lines history. A bad line goes to `skipped` with its number. False if there is no such file.
bool read_history_file(const Path &file, const std::function<void(std::string_view model, const Task &)> &on_task,
                       const std::function<void(const Problem &)> &skipped);

/// Safe from many processes at once, and after one of them was killed in mid-line.
void append_line(const Path &file, const std::string &line);

}  // namespace cowork
