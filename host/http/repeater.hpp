#pragma once

#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "base/clock.hpp"
#include "base/pipe.hpp"

namespace cowork {

/// One thread that stands in for those of many busy connections. Waking a thread for each request costs more than the
/// answer.
class Repeater {
 public:
  Repeater() : thread_([this](const std::stop_token &stop) { run(stop); }) {}

  /// Calls `serve`, which must not block, whenever `socket` has input. Returns once that says no, or the socket falls
  /// quiet.
  void stand_in(int socket, std::function<bool()> serve);

 private:
  struct Guest {
    int socket;
    std::function<bool()> serve;
    std::promise<void> leaves;
    Deadline quiet_at;
  };

  void run(const std::stop_token &stop);
  void ring();

  std::mutex mutex_;
  std::vector<Guest> arriving_;
  Pipe bell_;  // holds one byte while has_rung_
  bool has_rung_ = false;
  std::jthread thread_;
};

}  // namespace cowork
