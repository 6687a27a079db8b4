#pragma once

#include <optional>

#include "base/system.hpp"

namespace cowork {

/// Tells other processes "I am here" through a lock on an empty file. The kernel lifts it however
/// its holder ends, so it cannot go stale as a recorded process id does.
class Presence {
 public:
  /// Joins any others who hold it.
  static Presence share(const Path &file);
  /// Nothing if somebody holds it already.
  static std::optional<Presence> claim(const Path &file);
  static bool is_held(const Path &file);

 private:
  explicit Presence(Descriptor file) : file_(std::move(file)) {}
  static std::optional<Presence> lock(const Path &file, system::Lock kind);
  Descriptor file_;
};

}  // namespace cowork
