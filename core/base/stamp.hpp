#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace cowork {

/// Changes when the file or folder does, or comes, or goes.
using Stamp = int64_t;
Stamp stamp_of(const char *path);

/// Whether the file was last written so long ago that its stamp can stand for its content.
bool has_rested(const Path &path, int64_t milliseconds);

/// The paths that a result rests on.
class Dependencies {
 public:
  /// Stamp first, read second: an edit that lands in between then looks like a change.
  void add(const Path &path) { add(path.native(), stamp_of(path.c_str())); }
  void add(std::string path, Stamp stamp) { stamps_.emplace_back(std::move(path), stamp); }
  [[nodiscard]] bool changed() const;

 private:
  std::vector<std::pair<std::string, Stamp>> stamps_;
};

}  // namespace cowork
