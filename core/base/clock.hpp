#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

namespace cowork {

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;
using namespace std::chrono_literals;

inline Deadline deadline_in(double seconds) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

inline double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

int64_t now_epoch_ms();

inline constexpr std::chrono::years forever(100);

/// Asks `done` every `interval`, until it says yes or `patience` is over. Returns its last answer.
bool wait_for(const std::function<bool()> &done, std::chrono::milliseconds patience = forever,
              std::chrono::milliseconds interval = 25ms);

}  // namespace cowork
