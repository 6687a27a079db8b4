#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace cowork {

inline constexpr size_t token_kinds = 5;

/// No token is of two kinds, and reasoning is output.
struct Tokens {
  uint32_t input = 0, output = 0, cache_read = 0, cache_write_5m = 0, cache_write_1h = 0;

  [[nodiscard]] std::array<uint32_t, token_kinds> by_kind() const {
    return {input, output, cache_read, cache_write_5m, cache_write_1h};
  }
  [[nodiscard]] uint64_t sent() const { return uint64_t{input} + cache_read + cache_write_5m + cache_write_1h; }
  [[nodiscard]] uint64_t total() const { return sent() + output; }
  bool operator==(const Tokens &) const = default;
};

/// How quickly a request was served, which changes its price.
enum class Speed : uint8_t { standard, fast, flex };

enum class TaskStatus : uint8_t {
  no_task,  // holds requests whose prompt is not known
  running,
  completed,
  failed,
  interrupted,
};

/// Every request that an agent has on record, each once, and the tasks that made them.
struct Ledger {
  static constexpr uint32_t no_model = UINT32_MAX;

  struct Model {
    std::string id, provider;  // the provider is empty if it is not recorded
    auto operator<=>(const Model &) const = default;
  };
  struct Task {
    int64_t started_ms = 0;
    int64_t ended_ms = 0;     // at its latest request, if it has one
    int64_t duration_ms = 0;  // 0 if it is not known
    uint32_t project = 0;
    uint32_t model = no_model;  // the one that the prompt went to
    TaskStatus status = TaskStatus::no_task;
    bool includes_waits = true;  // for a person's approval, in the duration
    std::array<std::byte, 6> padding{};
  };
  struct Request {
    int64_t time_ms = 0;
    double cost_usd = -1;  // as the agent stored it; negative if it stores none
    Tokens tokens;
    uint32_t task = 0, model = 0;
    Speed speed = Speed::standard;
    std::array<std::byte, 3> padding{};  // so that no stray byte gets into a cache
  };

  std::vector<Model> models;
  std::vector<std::string> projects;  // an empty one is not known
  std::vector<Task> tasks;
  std::vector<Request> requests;
  std::string_view omitted;  // the kinds of request that are billed and not recorded, if there are any
  size_t unreadable_files = 0, unreadable_lines = 0;

  [[nodiscard]] size_t unreadable() const { return unreadable_files + unreadable_lines; }
};

struct LedgerQuery {
  /// What is older may be left out, where that saves time.
  int64_t since_ms = INT64_MIN;
  /// Is called on any thread. Reading stops if it returns false.
  std::function<bool(uint64_t bytes_read, uint64_t bytes_in_all)> goes_on;
};

}  // namespace cowork
