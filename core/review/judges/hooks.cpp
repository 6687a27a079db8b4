// hook.added, hook.changed and hook.removed
#include <algorithm>

#include "base/json_write.hpp"
#include "base/masked_json.hpp"
#include "base/masking.hpp"
#include "judges.hpp"

namespace cowork::review {
namespace {

using Hooks = std::vector<const Hook *>;

/// A guard that runs out of time blocks nothing.
bool has_less_time(const Hook &old, const Hook &now) {
  return can_block_a_tool(now.event) && now.timeout && (!old.timeout || now.timeout < old.timeout);
}

bool is_the_same(const Hook &old, const Hook &now) {
  return old.command == now.command && old.matcher == now.matcher && old.other_keys.equals(now.other_keys) &&
         !has_less_time(old, now);
}

/// With what tells it from `other`, if that is not in its command.
std::string shown_hook(const Hook &hook, const Hook *other = nullptr) {
  Json more = masked_json(hook.other_keys);
  more.take("name");
  if (other != nullptr && !other->other_keys["name"].equals(hook.other_keys["name"]))
    more.set("name", hook.other_keys["name"]);
  if (other != nullptr && other->matcher != hook.matcher)
    more.set("matcher", hook.matcher.empty() ? "*" : hook.matcher);
  if (other != nullptr && other->timeout != hook.timeout) more.set("timeout", hook.timeout);
  return concat(masked_text(hook.command), more.size() == 0 ? "" : " with " + canonical_json(more));
}

void judge_event(Case &change, const Hooks &before, const Hooks &after) {
  Hooks gone = before;
  Hooks come = after;
  std::erase_if(gone, [&](const Hook *old) {
    return std::ranges::any_of(after, [&](const Hook *now) { return is_the_same(*old, *now); });
  });
  std::erase_if(come, [&](const Hook *now) {
    return std::ranges::any_of(before, [&](const Hook *old) { return is_the_same(*old, *now); });
  });
  for (const Hook *now : come) {
    auto old = std::ranges::find(gone, now->command, &Hook::command);
    if (old == gone.end()) old = std::ranges::find(gone, now->matcher, &Hook::matcher);
    if (old == gone.end()) {
      change.add({.rule = "hook.added", .is_risk = true, .subject = now->event, .new_value = shown_hook(*now)}, nullptr,
                 now);
      continue;
    }
    Finding finding{.rule = "hook.changed",
                    .is_risk = true,
                    .subject = now->event,
                    .old_value = shown_hook(**old, now),
                    .new_value = shown_hook(*now, *old)};
    // Otherwise an edit would get round a policy against new or removed hooks.
    if ((*old)->command != now->command) finding.implies = {"hook.added", "hook.removed"};
    change.add(std::move(finding), *old, now);
    gone.erase(old);
  }
  for (const Hook *old : gone) {
    const bool is_a_guard = can_block_a_tool(old->event);
    change.add({.rule = "hook.removed",
                .is_risk = is_a_guard,
                .subject = old->event,
                .old_value = shown_hook(*old),
                .message = is_a_guard ? "" : "It no longer runs, and it could not block a tool."},
               old, nullptr);
  }
}

}  // namespace

void judge_hooks(Case &change) {
  const auto identity = [](const Hook &hook) { return std::tuple(hook.dialect, hook.folder, hook.owner, hook.event); };
  for_each_group(change.before.hooks, change.after.hooks, identity,
                 [&](const Hooks &before, const Hooks &after) { judge_event(change, before, after); });
}

}  // namespace cowork::review
