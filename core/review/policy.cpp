#include "review/policy.hpp"

#include <algorithm>
#include <set>

#include "base/json_write.hpp"
#include "base/masked_json.hpp"
#include "base/schema.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "embedded/policy_schema.hpp"

namespace cowork::review {
namespace {

int line_at(const Lines &lines, std::string pointer) {
  while (!pointer.empty() && !lines.contains(pointer)) pointer.resize(pointer.rfind('/'));
  return pointer.empty() ? 1 : lines.at(pointer);
}

/// Nothing for no list.
std::optional<std::string> sorted_list(JsonView list, bool empty_is_none) {
  std::set<std::string> items;
  for (const JsonView item : list.items()) items.insert(canonical_json(item));
  if (!list.exists() || (items.empty() && empty_is_none)) return std::nullopt;
  return concat('[', join(items, ", "), ']');
}

}  // namespace

Policy::Policy(const std::optional<Tree::File> &file) {
  if (!file) return;
  if (!file->fault.empty()) throw Error(file->fault);
  const Json document = parse_toml(file->bytes, &lines_);
  if (const auto violations = Schema(embedded::policy_schema).violations(document); !violations.empty()) {
    const Violation &first = violations.front();
    throw Error("line ", line_at(lines_, first.pointer), ": ", first.pointer, ' ', first.problem);
  }
  values_ = document["review"];

  const auto ids = each_of(finding_rules(), [](const FindingRule &rule) { return std::string(rule.id); });
  const auto require_rule = [&](JsonView id, const std::string &pointer) {
    if (std::ranges::count(ids, id.text()) > 0) return;
    throw Error("line ", line_at(lines_, pointer), ": there is no rule \"", clip(id.text(), 60), '"',
                Remedy(suggestion(id.text(), ids, "the manual lists them")));
  };
  for (size_t i = 0; i < values_["forbid"].size(); ++i)
    require_rule(values_["forbid"].at(i), concat("/review/forbid/", i));
  for (size_t i = 0; i < values_["waive"].size(); ++i)
    require_rule(values_["waive"].at(i)["rule"], concat("/review/waive/", i));
}

std::vector<Finding> Policy::changes_in(const std::optional<Tree::File> &file) const {
  const Finding edit{.rule = "policy.changed",
                     .is_risk = true,
                     .subject = std::string(policy_file),
                     .file = std::string(policy_file),
                     .line = 1,
                     .message = std::string(finding_rule("policy.changed").allows)};
  std::vector<Finding> findings;
  try {
    const Policy now(file);
    for (const std::string key : {"forbid", "allow_connectors", "waive"}) {
      const bool empty_is_none = key != "allow_connectors";
      if (sorted_list(values_[key], empty_is_none) == sorted_list(now.values_[key], empty_is_none)) continue;
      const auto shown = [&](JsonView list) {
        const Json masked = with_each_part(list, masked_json);
        return list.exists() ? sorted_list(masked, empty_is_none) : std::nullopt;
      };
      Finding &finding = findings.emplace_back(edit);
      finding.key = "review." + key;
      finding.old_value = shown(values_[key]);
      finding.new_value = shown(now.values_[key]);
      finding.line = line_at(now.lines_, "/review/" + key);
    }
  } catch (const Error &error) {
    findings = {edit};
    findings.back().message = concat("Every later review would stop at it: ", error.what(), '.');
  }
  return findings;
}

void Policy::apply(std::vector<Finding> &findings) const {
  std::vector<bool> is_spent(values_["waive"].size());
  for (Finding &finding : findings) {
    for (size_t i = 0; i < is_spent.size() && !finding.waived_because && finding.rule != "policy.changed"; ++i) {
      const JsonView waiver = values_["waive"].at(i);
      if (is_spent[i] || waiver["rule"].text() != finding.rule || waiver["subject"].text() != finding.subject ||
          waiver["new"].text() != finding.unmasked_new.value_or(finding.new_value.value_or("")))
        continue;
      is_spent[i] = true;
      finding.waived_because = waiver["reason"].string();
      finding.is_risk = false;
    }
    const auto is_forbidden = [&](std::string_view rule) { return values_["forbid"].lists(rule); };
    const JsonView allowed = values_["allow_connectors"];
    const bool is_a_stranger = finding.rule == "connector.added" && allowed.exists() && !allowed.lists(finding.subject);
    const bool may_hide_one = finding.rule == "file.unreadable" && (allowed.exists() || values_["forbid"].size() > 0);
    finding.breaks_policy = !finding.waived_because && (is_a_stranger || may_hide_one || is_forbidden(finding.rule) ||
                                                        std::ranges::any_of(finding.implies, is_forbidden));
  }
}

}  // namespace cowork::review
