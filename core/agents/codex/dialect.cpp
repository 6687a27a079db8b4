#include "codex.hpp"
#include "embedded/codex_review.hpp"

namespace cowork::codex {
namespace {

/// A rule is the first words of a command, each of which may be a choice: "git push|pull".
bool covers(const PermissionRule &wide_rule, const PermissionRule &narrow_rule) {
  const auto covers_word = [](std::string_view wide, std::string_view narrow) {
    const auto choices = split(wide, '|');
    return std::ranges::all_of(split(narrow, '|'), [&](auto word) { return std::ranges::count(choices, word) > 0; });
  };
  const auto wide = split(wide_rule.text, ' ');
  const auto narrow = split(narrow_rule.text, ' ');
  return std::ranges::mismatch(wide, narrow, covers_word).in1 == wide.end();
}

}  // namespace

Dialect dialect() {
  static const Json table = parse_json(embedded::codex_review);
  const auto rules_in = [](std::string_view text, const Path &file, std::string &rest) {
    return prefix_rules_in(text, file, &rest);
  };
  return {table, [] { return Codex::facts()["keys"]; }, nullptr, covers, rules_in};
}

}  // namespace cowork::codex
