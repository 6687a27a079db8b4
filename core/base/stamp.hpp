#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace cowork {

/// Changes when the file or folder does, or comes, or goes.
using Stamp = int64_t;
Stamp stamp_of(const char *path);
Stamp stamp_of(int descriptor);

/// For a reader that must tell a file that grew from one that was replaced.
struct FileFacts {
  uint64_t inode = 0, size = 0;
  int64_t written_ns = 0, changed_ns = 0;

  /// File times move in ticks, so one more edit of a young file may leave them as they are.
  [[nodiscard]] bool is_young() const;
  bool operator==(const FileFacts &) const = default;
};
std::optional<FileFacts> facts_of(const char *path);
std::optional<FileFacts> facts_of(int descriptor);

/// When it was last written, in epoch milliseconds. Nothing if it is not there.
std::optional<int64_t> written_at_ms(const Path &path);

/// Is told of each path just before it is read.
using Watch = std::function<void(const Path &)>;
inline void unwatched(const Path & /*path*/) {}

/// The paths that a result rests on.
class Dependencies {
 public:
  using Stamps = std::vector<std::pair<std::string, Stamp>>;

  /// Stamp first, read second: an edit that lands in between then looks like a change.
  [[nodiscard]] Watch watch() {
    return [this](const Path &path) { add(path.native(), stamp_of(path.c_str())); };
  }
  void add(std::string path, Stamp stamp) { stamps_.emplace_back(std::move(path), stamp); }
  [[nodiscard]] bool changed() const;
  [[nodiscard]] const Stamps &stamps() const { return stamps_; }

 private:
  Stamps stamps_;
};

}  // namespace cowork
