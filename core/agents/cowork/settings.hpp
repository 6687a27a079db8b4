#pragma once

#include <functional>

#include "agents/known.hpp"
#include "stored_row.hpp"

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
        Problem(problem, Remedy(problem.remedy, problem.remedy.empty() ? "" : ", or ", remedy)));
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

/// The settings in a profile's database.
class Settings {
 public:
  Settings(Path profile, bool may_use_keychain) : profile_(std::move(profile)), may_use_keychain_(may_use_keychain) {}
  /// The files that they come from.
  static std::vector<Path> files_in(const Path &profile);

  /// What `derive` makes of the row, secrets included. Slow, and never cached.
  [[nodiscard]] Setting unsealed(std::string_view category, const Derive &derive) const;
  /// The same, cached under `purpose` until the row changes, so `derive` must let no secret through.
  [[nodiscard]] Setting derived(std::string_view category, std::string_view purpose, const Derive &derive) const;
  /// A part of a row, with each string that is sealed by itself opened. Throws if one does not open.
  [[nodiscard]] Json with_strings_opened(JsonView value) const;

  [[nodiscard]] Diagnosis diagnose(std::string_view category) const;
  [[nodiscard]] const Path &profile() const { return profile_; }

 private:
  [[nodiscard]] std::string open_by_keychain(std::string_view base64, bool (*is_plausible)(std::string_view)) const;
  [[nodiscard]] Json unseal(const StoredRow &row) const;

  Path profile_;
  bool may_use_keychain_;
};

}  // namespace cowork::cowork_os
