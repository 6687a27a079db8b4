#pragma once

#include "base/json.hpp"

namespace cowork {

/// Our own folder for one agent. Each JSON file in it is an object with a format version.
class StateFolder {
 public:
  static constexpr int format = 1;

  StateFolder(Path folder, Path profile) : folder_(std::move(folder)), profile_(std::move(profile)) {}

  /// Empty if there is neither a profile nor --state-dir.
  [[nodiscard]] Path path(std::string_view name) const { return folder_.empty() ? folder_ : folder_ / name; }
  /// Throws if we must not write there.
  [[nodiscard]] Path writable_path(std::string_view name) const;

  /// Nothing if absent. Throws if damaged, or written by a newer release.
  [[nodiscard]] std::optional<Json> read(std::string_view name) const;
  void write(std::string_view name, const JsonView &members) const;

  /// `members` as the text of a state file or line.
  static std::string versioned_text(const JsonView &members);
  static void require_known_format(JsonView stored);

 private:
  Path folder_, profile_;
};

/// Judged by `path` or its nearest existing parent. Shared folders such as /tmp are nobody's.
bool belongs_to_another_user(const Path &path);

}  // namespace cowork
