#pragma once

#include <cstdint>

#include "base/json.hpp"

namespace cowork {

/// A message for stderr. Private, so it may name files.
struct Report {
  enum class Level : uint8_t { note, warning, error };
  Level level = Level::warning;
  Problem message;

  template <typename... Parts>
  static Report note(const Parts &...parts) {
    return {Level::note, Problem(parts...)};
  }
  template <typename... Parts>
  static Report warning(const Parts &...parts) {
    return {Level::warning, Problem(parts...)};
  }
  auto operator<=>(const Report &) const = default;
};

/// Something that a card lacks. Public, so it names no path, address or secret.
struct Gap {
  enum class Kind : uint8_t { unknown, left_out /* known, but past a limit */ };
  std::string reason;   // never holds the subject or the count
  std::string subject;  // the connector or skill, if it is about one
  size_t count = 0;     // how many things it stands for, if that is known
  Kind kind = Kind::unknown;

  auto operator<=>(const Gap &) const = default;
};

/// A row of `doctor`. With no remedy, all is well.
struct Diagnosis {
  std::string subject, state, remedy;

  [[nodiscard]] Json to_json() const {
    return Json::object({{"subject", subject}, {"state", state}, {"remedy", Json::text_or_null(remedy)}});
  }
};

}  // namespace cowork
