#pragma once

#include "base/clock.hpp"
#include "base/stamp.hpp"
#include "base/system.hpp"

namespace cowork {

/// Answers as Dependencies::changed() does, without looking at thousands of paths each time. The system tells it of
/// changes in their folders, and it looks at all of them only then, or now and again.
class Follower {
 public:
  /// `dependencies` must outlive it.
  explicit Follower(const Dependencies &dependencies) : all_(dependencies) {}
  [[nodiscard]] bool changed();

 private:
  void set_alarm();

  const Dependencies &all_;
  Dependencies unheard_;        // those that can change with no alarm
  Dependencies heard_missing_;  // once such a folder is there, what comes in it is not heard
  std::optional<system::FolderAlarm> alarm_;
  // Until then a young file's stamp may change by itself, with no alarm.
  Deadline settled_ = Clock::now() + 1s;
  Deadline next_full_look_;
};

}  // namespace cowork
