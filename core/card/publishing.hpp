#pragma once

#include <atomic>

#include "base/stamp.hpp"
#include "setup/state.hpp"

namespace cowork {

/// Whether the card may be served. Anything but a whole file that says true means off.
class PublishSwitch {
 public:
  explicit PublishSwitch(StateFolder state);

  /// Costs one stat() while the file is unchanged. For any thread.
  [[nodiscard]] bool is_on() const;
  /// Why the file cannot be read; empty if it can, or is absent.
  [[nodiscard]] std::string fault() const;
  void set(bool on) const;

 private:
  StateFolder state_;
  Path file_;
  // The last stamp, with the answer in its lowest bit, so that the two are read together.
  mutable std::atomic<Stamp> known_ = 0;
};

}  // namespace cowork
