#include "history_file.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "base/files.hpp"
#include "base/iso_time.hpp"
#include "base/json_parse.hpp"
#include "base/lines.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "setup/state.hpp"

namespace cowork {
namespace {

int64_t time_of(JsonView ended_at) {
  if (const auto iso = parse_iso_time(trim(ended_at.text()))) return *iso;
  // Below the first, it is in seconds or from before 1973; above the second, in microseconds.
  const double epoch_ms = ended_at.number().value_or(0);
  if (epoch_ms >= 1e11 && epoch_ms < 1e14) return static_cast<int64_t>(epoch_ms);
  throw Error("endedAt must be an ISO 8601 time such as \"2026-10-15T08:30:00Z\", or epoch milliseconds as a number");
}

double amount_of(JsonView line, std::string_view key) {
  if (line[key].is_null()) return -1;
  const double amount = line[key].number().value_or(-1);
  if (amount < 0 || amount > 1e13) throw Error(key, " must be a plain number, not negative and without quotes");
  return amount;
}

/// A bad line goes to `skipped` with its number. False if there is no such file.
bool read_history_file(const Path &file, const OnTask &on_task, const std::function<void(const Problem &)> &skipped) {
  const auto opened = open_file(file, limits::history_bytes);
  if (!opened) return false;
  size_t number = 0;
  const auto take_line = [&](std::string_view text) {
    ++number;
    if (trim(without_bom(text)).empty()) return;
    try {
      if (text.size() > limits::history_line_bytes)
        throw Error("it is longer than the limit of ", size_text(limits::history_line_bytes));
      const Json line = parse_json(text, {JsonSyntax::foreign});
      if (const auto task = read_task(line)) on_task(trim(line["model"].text()), *task);
    } catch (const Error &error) {
      skipped(Problem(file, ':', number,
                      ": line skipped: ", replace_all(replace_all(error.what(), "line 1, ", ""), "line 1 ", "it ")));
    }
  };
  LineSplitter lines(SIZE_MAX, limits::history_line_bytes + 1);
  for (std::string piece; !(piece = read_up_to(opened->get(), 64 * limits::kib, file.native())).empty();)
    lines.feed(piece, take_line);
  lines.feed("\n", take_line);
  return true;
}

}  // namespace

std::optional<Task> read_task(JsonView line) {
  if (!line.is_object()) throw Error("a line must be one JSON object");
  if (line["format"].exists()) StateFolder::require_known_format(line);
  if (trim(line["model"].text()).empty()) throw Error("it has no model");
  const TaskStatus status = status_named(ascii_lower(trim(line["status"].text())));
  if (status == TaskStatus::running) return std::nullopt;
  if (status == TaskStatus::no_task) throw Error("status must be completed, failed, cancelled or interrupted");
  return Task{{time_of(line["endedAt"]), status, true, 0, amount_of(line, "costUsd"), amount_of(line, "durationMs")},
              std::string(trim(line["provider"].text()))};
}

void read_history_files(const Request &request, const TaskFilter &filter, const OnTask &on_task) {
  if (!filter.project.empty()) return;
  constexpr size_t most_warnings = 20;
  size_t skipped = 0;
  const auto add = [&](std::string_view model, const Task &task) {
    if (task.time_ms >= filter.since_ms) on_task(model, task);
  };
  const auto skip = [&](const Problem &problem) {
    if (++skipped <= most_warnings) request.warn(problem);
  };
  std::vector<Path> read;
  const auto read_once = [&](const Path &file) {
    // Two names may be links to one file.
    std::error_code absent;
    if (std::ranges::any_of(read, [&](const Path &other) { return std::filesystem::equivalent(file, other, absent); }))
      return true;
    read.push_back(file);
    return read_history_file(file, add, skip);
  };

  const Places &places = request.places();
  for (const std::string &written : request.config()["history"].strings()) {
    if (const Path file = places.config_path(written); !read_once(file))
      throw Error(file, ": no such file", Remedy("check [plugins.estimator] history in ", places.config_file));
  }
  if (const Path own = places.state().path(recorded_tasks_file); !own.empty()) read_once(own);
  if (skipped > most_warnings) request.warn(Problem(skipped - most_warnings, " more history lines were skipped"));
}

void append_line(const Path &file, const std::string &line) {
  if (line.size() > limits::history_line_bytes)
    throw Error("the task would be longer than the limit of ", size_text(limits::history_line_bytes),
                " for a line of history");
  make_private_folders(file.parent_path());
  const Descriptor log(open(file.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600));
  const off_t size = log && flock(log.get(), LOCK_EX) == 0 ? lseek(log.get(), 0, SEEK_END) : -1;
  if (size < 0) throw Error(file, ": cannot write it: ", errno_text());
  char last = '\n';
  const bool torn = size > 0 && pread(log.get(), &last, 1, size - 1) == 1 && last != '\n';
  try {
    write_all(log.get(), torn ? '\n' + line : line, file.native());
  } catch (const Error &) {
    // A full disk can take half a line.
    if (ftruncate(log.get(), size) != 0)
      throw Error(file, ": cannot write it, and its last line is torn: ", errno_text());
    throw;
  }
  if (fsync(log.get()) != 0) throw Error(file, ": cannot write it: ", errno_text());
}

}  // namespace cowork
