#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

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

/// "2026-10-15T08:30:00Z".
std::string iso_time(int64_t epoch_ms);

/// An ISO 8601 date, or date and time. With no offset it is UTC.
std::optional<int64_t> parse_iso_time(std::string_view text);

}  // namespace cowork
