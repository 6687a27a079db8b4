#pragma once

#include <span>
#include <type_traits>

#include "agents/ledger.hpp"

// An agent's logs become events, file by file, and all events together become a Ledger.
namespace cowork::logs {

/// The hash of an id, so that no text of a log is kept. 0 is none.
using Key = uint64_t;

/// What one line says that bears on tasks.
struct Event {
  enum class Kind : uint8_t {
    prompt,    // starts the task `owner`, in the session `id`
    request,   // `id` is the response's
    ending,    // gives `owner` a status, a duration or both
    launch,    // `owner` starts the subagent or background job `id`
    offshoot,  // `owner` is at work for the session `id`; unless a launch says more, for its task of that time
  };
  Key id = 0;
  Key owner = 0;  // a task, a subagent or a background job
  int64_t time_ms = 0;
  Tokens tokens;
  uint32_t duration_ms = 0;
  uint16_t model = 0, project = 0;  // among the file's names
  Kind kind = Kind::request;
  TaskStatus status = TaskStatus::no_task;  // of the task from here on, unless it is no_task
  Speed speed = Speed::standard;
  bool is_a_subagents : 1 = false;
  bool is_a_stand_in : 1 = false;    // for a request whose own record may follow
  bool may_be_replayed : 1 = false;  // for a prompt with no id, which is a task only if a request stays with it
  bool omits_waits : 1 = false;
};
static_assert(std::is_trivially_copyable_v<Event>);

/// What is remembered from one line to the next. It is cached, so that a file can be resumed.
struct Cursor {
  Key session = 0, task = 0;
  int64_t time_ms = 0;
  uint16_t project = 0;
  bool is_a_subagents = false;
  std::array<std::byte, 5> padding{};
  std::array<std::byte, 64> formats_own{};
};
// So no stray byte of a log gets into the cache.
static_assert(std::has_unique_object_representations_v<Cursor>);

/// All that is kept of one file.
struct Extract {
  Cursor cursor;
  /// Of models, as "ID" or "ID\nPROVIDER", and of projects.
  std::vector<std::string> names = {""};
  std::span<const Event> cached_events;  // until the file is read on
  std::vector<Event> events;

  [[nodiscard]] std::span<const Event> all_events() const { return events.empty() ? cached_events : events; }
};

}  // namespace cowork::logs
