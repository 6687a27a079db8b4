#include "base/clock.hpp"

#include <thread>

namespace cowork {

int64_t now_epoch_ms() { return std::chrono::system_clock::now().time_since_epoch() / 1ms; }

bool wait_for(const std::function<bool()> &done, std::chrono::milliseconds patience,
              std::chrono::milliseconds interval) {
  for (const Deadline deadline = Clock::now() + patience; !done(); std::this_thread::sleep_for(interval)) {
    if (Clock::now() >= deadline) return false;
  }
  return true;
}

}  // namespace cowork
