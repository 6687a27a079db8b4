#pragma once

#include <functional>

#include "base/json.hpp"

namespace cowork {

/// One category of CoWork's settings.
struct Setting {
  enum class State : uint8_t { absent, read, sealed, damaged };
  State state = State::absent;
  Json value;           // for an absent row, what an empty one gives: CoWork's defaults apply
  std::string problem;  // if unreadable, for stderr

  [[nodiscard]] bool readable() const { return state == State::absent || state == State::read; }
  /// For the card: it names no path.
  [[nodiscard]] std::string_view public_problem() const {
    return state == State::sealed ? "are sealed by the system keychain" : "are damaged";
  }
};

/// The whole row, secrets included. Slow, and never cached.
Setting unsealed_setting(const Path &profile, std::string_view category);

/// What `derive` makes of the row, cached under `purpose` until the row changes.
/// `derive` must let no secret through.
Setting derived_setting(const Path &profile, std::string_view category, std::string_view purpose,
                        const std::function<Json(JsonView)> &derive);

/// The files that settings come from.
std::vector<Path> settings_files(const Path &profile);

}  // namespace cowork
