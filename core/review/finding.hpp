#pragma once

#include <span>

#include "base/json.hpp"

namespace cowork::review {

struct FindingRule {
  enum class Severity : uint8_t { none, medium, high, critical };
  std::string_view id;
  Severity severity;  // of a finding that is a risk
  std::string_view title;
  std::string_view allows;
};

/// docs/review.md lists them too.
std::span<const FindingRule> finding_rules();
/// Throws if there is none.
const FindingRule &finding_rule(std::string_view id);

/// One change. All its texts but one are safe to publish: secrets are masked.
struct Finding {
  std::string_view rule;
  bool is_risk = false;
  std::string agent;
  std::string subject;  // a connector's name, a hook's event, a rule's text, a key or a file
  std::string key;      // as it is written in the file
  std::optional<std::string> old_value, new_value;
  std::string file;  // below the project
  int line = 0;      // 0 if it is not known
  std::string message;

  std::optional<std::string> unmasked_new;  // never shown; set wherever the masks may hide something
  /// Other rules that would have a finding, if this one did not stand for the whole change.
  std::vector<std::string_view> implies;
  bool breaks_policy = false;
  std::optional<std::string> waived_because;

  /// "old → new", "added new" or "removed old". A long value is cut around where the two differ.
  [[nodiscard]] std::string values_text() const;
  [[nodiscard]] Json to_json() const;
};

/// Those that break the policy, then risks by severity, then the rest; each kind by file and line.
void sort_worst_first(std::vector<Finding> &findings);

}  // namespace cowork::review
