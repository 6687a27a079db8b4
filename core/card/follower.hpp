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
  explicit Follower(const Dependencies &dependencies);
  [[nodiscard]] bool changed();

 private:
  const Dependencies &all_;
  Dependencies unheard_;  // those that can change with no alarm
  std::optional<system::FolderAlarm> alarm_;
  Deadline settled_;
  Deadline next_full_look_;
};

}  // namespace cowork
