#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/wording.hpp"

namespace cowork {

/// Cuts a stream that arrives in pieces into lines, ended by LF, CRLF or CR.
class LineSplitter {
 public:
  /// A line is cut short at `kept_bytes`.
  explicit LineSplitter(size_t max_line_bytes, size_t kept_bytes = SIZE_MAX)
      : max_line_bytes_(max_line_bytes), kept_bytes_(kept_bytes) {}

  /// Calls `on_line` with each line that `piece` completes. Throws at a line past the limit.
  template <typename OnLine>
  void feed(std::string_view piece, const OnLine &on_line) {
    size_t start = 0;
    for (size_t at = 0; at < piece.size(); ++at) {
      const bool follows_cr = after_cr_;
      after_cr_ = piece[at] == '\r';
      if (!after_cr_ && piece[at] != '\n') continue;
      keep(piece.substr(start, at - start));
      start = at + 1;
      if (follows_cr && !after_cr_) continue;
      on_line(std::string_view(open_line_));
      open_line_.clear();
    }
    keep(piece.substr(start));
  }

 private:
  void keep(std::string_view part) {
    if (open_line_.size() + part.size() > max_line_bytes_) {
      throw Error("a line is longer than the limit of ", size_text(max_line_bytes_));
    }
    open_line_ += part.substr(0, kept_bytes_ - open_line_.size());
  }

  size_t max_line_bytes_, kept_bytes_;
  std::string open_line_;
  bool after_cr_ = false;
};

}  // namespace cowork
