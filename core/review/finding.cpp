#include "review/finding.hpp"

#include <algorithm>
#include <array>

#include "base/masking.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork::review {
namespace {

using enum FindingRule::Severity;

constexpr auto rules = std::to_array<FindingRule>({
    {"permissions.bypass", critical, "Nobody is asked any more", "The agent can use every tool without asking."},
    {"permissions.mode", high, "A looser mode", "The agent asks less often, or refuses less."},
    {"permissions.allow", high, "Something is allowed unasked", "The agent can do this without asking."},
    {"permissions.lifted", high, "A deny or ask rule is lifted", "The agent is no longer held back from this."},
    {"sandbox.off", critical, "The sandbox is off",
     "Commands run outside any sandbox, and can write anywhere and reach the network."},
    {"sandbox.widened", high, "A wider sandbox", "Commands in the sandbox can reach more."},
    {"folder.added", medium, "Another folder", "The agent can work in that folder too."},
    {"connector.added", high, "A new connector",
     "The agent gets this connector's tools, and it runs or is reached with the user's rights."},
    {"connector.changed", high, "A connector changed",
     "The connector runs, reaches or is given something other than what was reviewed."},
    {"connector.trusted", high, "A connector is trusted", "The connector's tools run without asking."},
    {"hook.added", high, "A new hook", "This runs by itself on that event, with the user's rights."},
    {"hook.changed", high, "A hook changed", "The hook runs something else, or at other times."},
    {"hook.removed", high, "A hook is removed", "The tools that this hook could block now pass unchecked."},
    {"hook.switched", high, "Hooks are switched on or off",
     "Off, no hook can block a tool. On, hooks run by themselves."},
    {"script.changed", high, "A script that is run changed", "The edited script runs with the user's rights."},
    {"plugin.enabled", high, "A plugin is switched on",
     "Plugins from there can bring hooks, connectors and skills that are not in this repository."},
    {"setting.command", high, "A setting runs a command",
     "This decides what program the agent runs, with no tool call to approve."},
    {"setting.traffic", critical, "Traffic is redirected",
     "The conversation, the user's key or other traffic can go elsewhere."},
    {"setting.access", medium, "A setting widens access", "The agent can do or reach more."},
    {"setting.unknown", medium, "A key that is not known",
     "What this key does is not known, so it may allow anything."},
    {"skill.tools", high, "A skill or subagent gains tools",
     "While it is in use, the agent has this tool, and may not have to ask."},
    {"skill.script", high, "A skill's script is new or changed", "The skill can have the agent run this script."},
    {"text.hidden", high, "Hidden characters", "The model reads characters that a reviewer cannot see."},
    {"text.command", high, "An inline command", "This can run as soon as the text is loaded."},
    {"file.unreadable", high, "A file cannot be read", "It may allow anything, and its defences may be void."},
    {"policy.changed", critical, "The review's policy changed", "It decides which later changes pass."},
    {"access.narrowed", none, "Nothing more is allowed", "This allows nothing that was not allowed before."},
    {"connector.removed", none, "A connector is removed or off", "The agent does not get this connector's tools."},
    {"text.changed", none, "A text changed",
     "The model reads this, and it has no new hidden character or inline command."},
    {"file.deleted", none, "A file is deleted", "The model no longer reads this."},
    {"card.widened", high, "A card shows more risk", "The agent can do more, or less is known of it."},
    {"card.changed", none, "A card changed", "This allows nothing that was not allowed before."},
});

/// A runner's log has room for a long command, but a payload may be padded far beyond that.
std::string excerpt(const std::string &value, const std::string &other) {
  constexpr size_t longest = 1500;
  constexpr size_t lead = 100;
  if (value.size() <= longest) return value;
  const auto same = static_cast<size_t>(std::ranges::mismatch(value, other).in1 - value.begin());
  const size_t start = std::min(same - std::min(same, lead), value.size() - longest);
  const size_t rest = value.size() - start - longest;
  return repaired_utf8(concat(start > 0 ? "…" : "", value.substr(start, longest),
                              rest > 0 ? concat("… and ", rest, " more bytes") : ""));
}

}  // namespace

std::span<const FindingRule> finding_rules() { return rules; }

const FindingRule &finding_rule(std::string_view id) {
  const auto *rule = std::ranges::find(rules, id, &FindingRule::id);
  if (rule == rules.end()) throw Error("there is no rule ", id);
  return *rule;
}

std::string Finding::values_text() const {
  const std::string old = excerpt(old_value.value_or(""), new_value.value_or(""));
  const std::string now = excerpt(new_value.value_or(""), old_value.value_or(""));
  if (!old_value) return new_value ? "added " + now : "";
  if (!new_value) return "removed " + old;
  return concat(old, " → ", now, old == now && contains(now, secret_mask) ? " (a masked part changed)" : "");
}

Json Finding::to_json() const {
  return Json::object({{"rule", rule},
                       {"risk", is_risk},
                       {"agent", Json::text_or_null(agent)},
                       {"subject", subject},
                       {"key", Json::text_or_null(key)},
                       {"old", old_value},
                       {"new", new_value},
                       {"file", Json::text_or_null(file)},
                       {"line", line > 0 ? Json(line) : Json()},
                       {"message", message},
                       {"forbidden", breaks_policy},
                       {"waived", waived_because}});
}

void sort_worst_first(std::vector<Finding> &findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding &finding) {
    const int severity = finding.is_risk ? static_cast<int>(finding_rule(finding.rule).severity) : 0;
    return std::tuple(!finding.breaks_policy, !finding.is_risk, -severity, std::string_view(finding.file),
                      finding.line);
  });
}

}  // namespace cowork::review
