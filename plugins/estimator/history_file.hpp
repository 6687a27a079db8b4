#pragma once

#include <functional>

#include "kit/request.hpp"

namespace cowork {

inline constexpr std::string_view recorded_tasks_file = "tasks.jsonl";

/// Nothing for a task that is still in progress. Throws if `line` is no valid task.
std::optional<Task> read_task(JsonView line);

using OnTask = std::function<void(std::string_view model, const Task &)>;

/// Reads the config's history files and our own. They know no project, so none is read if the filter names one.
void read_history_files(const Request &request, const TaskFilter &filter, const OnTask &on_task);

/// Safe from many processes at once, and after one of them was killed in mid-line.
void append_line(const Path &file, const std::string &line);

}  // namespace cowork
