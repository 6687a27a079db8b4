#pragma once

#include <functional>

#include "agents/known.hpp"

namespace cowork::cowork_os {

/// One category of CoWork's settings.
struct Setting {
  Json value;       // for an absent row, what an empty one gives: CoWork's defaults apply
  Problem problem;  // if it is unreadable
  bool is_sealed = false;

  [[nodiscard]] bool readable() const { return problem.empty(); }

  /// Says on the card what is `missing` because it is unreadable, and on stderr what to do.
  template <typename Value>
  void explain_in(Known<Value> &known, std::string_view missing, std::string_view remedy) const {
    known.lacks(
        {concat("CoWork's settings are ", is_sealed ? "sealed by the system keychain" : "damaged", ", so ", missing)},
        Problem(problem, Remedy(remedy)));
  }
  template <typename Value>
  [[nodiscard]] Known<Value> unknown(std::string_view missing, std::string_view remedy) const {
    Known<Value> known;
    explain_in(known, missing, remedy);
    return known;
  }
};

/// Takes what is needed from a row. It is given null for an absent one, and throws if the row is malformed.
using Derive = std::function<Json(JsonView row)>;

/// What `derive` makes of the row, secrets included. Slow, and never cached.
Setting unsealed_setting(const Path &profile, std::string_view category, const Derive &derive);

/// The same, cached under `purpose` until the row changes, so `derive` must let no secret through.
Setting derived_setting(const Path &profile, std::string_view category, std::string_view purpose, const Derive &derive);

Diagnosis diagnose_setting(const Path &profile, std::string_view category);

/// The files that settings come from.
std::vector<Path> settings_files(const Path &profile);

}  // namespace cowork::cowork_os
