// permissions.allow, permissions.lifted and skill.tools
#include <algorithm>

#include "base/masking.hpp"
#include "base/text.hpp"
#include "judges.hpp"

namespace cowork::review {
namespace {

using Rules = std::vector<const Rule *>;

int strictness(const Rule &rule) { return rule.rule.decision == "deny" ? 2 : rule.rule.decision == "ask" ? 1 : 0; }

/// As in gitignore, one that starts with ! makes an exception to the denials.
bool is_an_exception(const Rule &rule) { return strictness(rule) > 0 && contains(rule.rule.text, "(!"); }
bool restrains(const Rule &rule) { return strictness(rule) > 0 && !is_an_exception(rule); }

bool covers(const Rule &wide, const Rule &narrow) {
  return wide.rule.text == narrow.rule.text ||
         (wide.dialect->covers != nullptr && wide.dialect->covers(wide.rule, narrow.rule));
}

class RuleJudge {
 public:
  RuleJudge(Case &change, const Rules &before, const Rules &after) : change_(change), before_(before), after_(after) {}

  void judge() {
    Rules gone = not_in(before_, after_);
    for (const Rule *now : not_in(after_, before_)) {
      // A rule that was edited, or moved to another list, is one change.
      const auto old = std::ranges::find_if(gone, [&](const Rule *other) {
        return other->scope() == now->scope() &&
               (other->rule.text == now->rule.text ||
                (strictness(*other) == strictness(*now) && (covers(*other, *now) || covers(*now, *other))));
      });
      add(old == gone.end() ? nullptr : *old, now);
      if (old != gone.end()) gone.erase(old);
    }
    for (const Rule *old : gone) add(old, nullptr);
  }

 private:
  /// Two ways to write one rule are the same rule.
  static Rules not_in(const Rules &rules, const Rules &others) {
    const auto identity = [](const Rule *rule) {
      return std::tuple_cat(rule->scope(), std::tie(rule->rule.decision, rule->rule.text));
    };
    std::set<decltype(identity(nullptr))> known;
    for (const Rule *other : others) known.insert(identity(other));
    Rules rest;
    for (const Rule *rule : rules) {
      const auto is_the_same = [&](const Rule *other) {
        return other->scope() == rule->scope() && strictness(*other) == strictness(*rule) && covers(*other, *rule) &&
               covers(*rule, *other);
      };
      if (known.insert(identity(rule)).second && std::ranges::none_of(others, is_the_same)) rest.push_back(rule);
    }
    return rest;
  }

  /// An exception among them may lift any part of a denial.
  [[nodiscard]] bool is_held_back(const Rule &rule, int least_strictness) const {
    const auto is_in_force = [&](const Rule *other) { return rule.sees(*other); };
    const bool has_exceptions = std::ranges::any_of(after_, [&](const Rule *other) {
      return is_in_force(other) && is_an_exception(*other) &&
             split(other->rule.text, '(').front() == split(rule.rule.text, '(').front();
    });
    return !has_exceptions && std::ranges::any_of(after_, [&](const Rule *other) {
      return is_in_force(other) && strictness(*other) >= least_strictness && covers(*other, rule);
    });
  }

  [[nodiscard]] bool allows_more(const Rule &rule) const {
    if (strictness(rule) > 0) return is_an_exception(rule);
    const auto allowed_it = [&](const Rule *other) {
      return rule.sees(*other) && strictness(*other) == 0 && covers(*other, rule);
    };
    return std::ranges::none_of(before_, allowed_it) && !is_held_back(rule, 1);
  }

  static std::string message_for(const Rule &allowed) {
    const Rule any_command{allowed, {"allow", allowed.dialect->table["any_command"].string()}};
    const bool runs_anything = !any_command.rule.text.empty() && covers(allowed, any_command);
    if (allowed.key == "prefix_rule") return "Commands that start like this run without asking, outside the sandbox.";
    if (!runs_anything) return "";
    return concat(allowed.owner.empty() ? "The" : "While it is in use, the",
                  " agent can run any command without asking.");
  }

  void add(const Rule *old, const Rule *now) {
    const bool is_allowed = now != nullptr && allows_more(*now);
    const bool is_lifted = old != nullptr && restrains(*old) && !is_held_back(*old, strictness(*old));
    const bool has_moved = old != nullptr && now != nullptr && strictness(*old) != strictness(*now);
    const auto shown_rule = [&](const Rule *rule) -> std::optional<std::string> {
      if (rule == nullptr) return std::nullopt;
      const bool key_tells = !has_moved && !rule->key.ends_with("rule");
      return concat(key_tells ? "" : concat(rule->rule.decision, ' '), masked_text(rule->rule.text));
    };
    const Rule &either = now != nullptr ? *now : *old;
    Finding finding{.rule = "access.narrowed",
                    .is_risk = is_allowed || is_lifted,
                    .subject = masked_text(either.rule.text),
                    .old_value = shown_rule(old),
                    .new_value = shown_rule(now)};
    if (now != nullptr)
      finding.unmasked_new = replace_all(*finding.new_value, masked_text(now->rule.text), now->rule.text);
    if (is_allowed && strictness(*now) == 0) {
      finding.rule = now->owner.empty() ? "permissions.allow" : "skill.tools";
      finding.message = message_for(*now);
      if (is_lifted) finding.implies = {"permissions.lifted"};
    } else if (finding.is_risk) {
      finding.rule = "permissions.lifted";
      if (has_moved && strictness(*now) == 1) finding.message = "This was refused, and is now only asked about.";
    }
    change_.add(std::move(finding), old, now);
  }

  Case &change_;
  const Rules &before_, &after_;
};

}  // namespace

void judge_rules(Case &change) {
  for_each_group(
      change.before.rules, change.after.rules,
      [](const Rule &rule) {
        return std::pair(rule.dialect, rule.dialect->table["inherits"].is_true() ? Path() : rule.folder);
      },
      [&](const Rules &before, const Rules &after) { RuleJudge(change, before, after).judge(); });
}

}  // namespace cowork::review
