#pragma once

#include <map>

#include "base/toml.hpp"

namespace cowork {

/// Where something is defined.
struct Origin {
  Path file;
  std::string pointer;  // of the key that holds it, with no positions of lists; empty for the whole file
  std::string text;     // tells it from the others under that key
};

/// Lines are looked for only when someone wants them, since that reads each file again.
class LineFinder {
 public:
  /// "FILE:LINE", or only the file if the line cannot be told.
  std::string place_of(const Origin &origin);

 private:
  struct Index {
    std::string text;
    std::map<std::string, size_t, std::less<>> offsets;  // by pointer
  };
  static Index index_of(const Path &file);
  std::map<Path, Index> files_;
};

}  // namespace cowork
