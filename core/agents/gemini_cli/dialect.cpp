#include "base/json_write.hpp"
#include "embedded/gemini_cli_review.hpp"
#include "gemini_cli.hpp"

namespace cowork::gemini_cli {
namespace {

/// A policy's rule has this before its priority and its other conditions.
constexpr std::string_view conditions_mark = " where ";

/// As in a setting: "tool", or "tool(prefix)".
struct Entry {
  explicit Entry(std::string_view text) {
    const size_t mark = std::min(text.rfind(conditions_mark), text.size());
    conditions = text.ends_with('}') ? text.substr(mark) : "";
    text.remove_suffix(conditions.size());
    const size_t open = text.ends_with(')') ? text.find('(') : std::string_view::npos;
    tool = GeminiCli::facts()["old_names"][text.substr(0, open)].text_or(text.substr(0, open));
    if (open != std::string_view::npos) prefix = concat(text.substr(open + 1, text.size() - open - 2), ' ');
  }
  std::string_view tool, conditions;
  std::string prefix;
};

bool covers(const PermissionRule &wide_rule, const PermissionRule &narrow_rule) {
  const Entry wide(wide_rule.text);
  const Entry narrow(narrow_rule.text);
  // Excluding one prefix hides nothing.
  const bool is_void = wide_rule.decision == "deny" && !wide.prefix.empty() && wide.conditions.empty();
  if (is_void && narrow_rule.decision != "deny") return false;
  return wide.conditions == narrow.conditions && wide.tool == narrow.tool && narrow.prefix.starts_with(wide.prefix);
}

std::vector<PermissionRule> rules_in(std::string_view text, const Path &file, std::string & /*rest*/) {
  const Json document = parse_toml(text);
  require_sound_policies(document);
  std::vector<PermissionRule> rules;
  for (size_t i = 0; document["rule"].at(i).exists(); ++i) {
    Json rule = document["rule"].at(i);
    const Json decision = rule.take("decision");
    const auto each = [&](std::string_view key, const char *otherwise) {
      const Json value = rule.take(key);
      return value.is_array() ? value.strings() : std::vector{std::string(value.text_or(otherwise))};
    };
    const auto tools = each("toolName", "*");
    const auto prefixes = each("commandPrefix", "");
    for (const auto *only_words : {"name", "denyMessage", "deny_message"}) rule.take(only_words);
    if (auto modes = rule["modes"].strings(); !modes.empty()) {
      std::ranges::sort(modes);
      rule.set("modes", modes);
    }
    for (const std::string &tool : tools) {
      for (const std::string &prefix : prefixes) {
        rules.push_back(
            {decision_of(decision.text()),
             concat(tool, prefix.empty() ? "" : concat('(', prefix, ')'), conditions_mark, canonical_json(rule)),
             {file, concat("/rule/", i)}});
      }
    }
  }
  return rules;
}

}  // namespace

Dialect dialect() {
  static const Json table = parse_json(embedded::gemini_cli_review);
  return {table, [] { return GeminiCli::facts()["keys"]; }, parse_settings, covers, rules_in};
}

}  // namespace cowork::gemini_cli
