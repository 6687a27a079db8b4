#pragma once

#include "base/stamp.hpp"
#include "format.hpp"

namespace cowork::logs {

/// One file, as far as it has been read.
struct Reading {
  struct Position {
    FileFacts file;  // when it was read
    uint64_t offset = 0, lines = 0;
    Key fingerprint = 0;  // of the bytes at both ends of what was read
    uint64_t unreadable = 0, first_unreadable = 0;
    bool was_young = false;  // so another write may have left its times as they were
    /// False if its last line had no line end and still counted. More may have been added to that line since.
    bool can_resume = false;
    std::array<std::byte, 6> padding{};
  };
  static_assert(std::has_unique_object_representations_v<Position>);

  [[nodiscard]] bool is_current(const FileFacts &now) const { return position.file == now && !position.was_young; }
  /// Roughly, how many bytes it takes to catch up.
  [[nodiscard]] uint64_t bytes_behind(const FileFacts &now) const;

  Position position;
  Extract extract;
};

/// Is told how many more bytes were read, and throws to stop.
using OnBytes = std::function<void(uint64_t)>;

/// Reads on from where `reading` left the file, or from its start if what was read has changed. False if it is gone.
bool catch_up(Reading &reading, const Path &path, const Format &format, const OnBytes &on_bytes);

}  // namespace cowork::logs
