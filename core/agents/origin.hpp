#pragma once

#include <map>

#include "base/toml.hpp"

namespace cowork {

/// Where something is defined.
struct Origin {
  Path file;
  std::string pointer;  // of the key that holds it, with no positions of lists; empty for the whole file
  std::string text;     // tells it from the others under that key
  int line = 0;         // if it is known already
};

/// Finds lines in one file's text.
class LineIndex {
 public:
  /// The name tells whether it is JSON or TOML. Any other text, or one that does not parse, is searched.
  LineIndex(const Path &name, std::string_view text);
  /// Of `text` below the key at `pointer`, or else of the nearest key that is there. 0 if there is none.
  [[nodiscard]] int line_of(std::string_view pointer, const std::string &text) const;

 private:
  void index_keys(const Path &name);
  [[nodiscard]] size_t offset_of(std::string_view pointer) const;

  std::string text_;
  std::map<std::string, size_t, std::less<>> offsets_;  // by pointer
};

/// Lines are looked for only when someone wants them, since that reads each file again.
class LineFinder {
 public:
  /// "FILE:LINE", or only the file if the line cannot be told.
  std::string place_of(const Origin &origin);

 private:
  std::map<Path, LineIndex> files_;
};

}  // namespace cowork
