// hook.added, hook.changed and hook.removed
#include <algorithm>

#include "base/json_write.hpp"
#include "base/masked_json.hpp"
#include "base/masking.hpp"
#include "base/text.hpp"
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
std::string shown_hook(const Hook &hook, const Hook *other = nullptr, Masks masks = Masks::on) {
  Json more = masks == Masks::on ? masked_json(hook.other_keys) : hook.other_keys;
  more.take("name");
  if (other != nullptr && !other->other_keys["name"].equals(hook.other_keys["name"]))
    more.set("name", hook.other_keys["name"]);
  if (other != nullptr && other->matcher != hook.matcher)
    more.set("matcher", hook.matcher.empty() ? "*" : hook.matcher);
  if (other != nullptr && other->timeout != hook.timeout) more.set("timeout", hook.timeout);
  return concat(masks == Masks::on ? masked_text(hook.command) : hook.command,
                more.size() == 0 ? "" : " with " + canonical_json(more));
}

/// The same guard, before more tools.
bool only_guards_more(const Hook &old, Hook now) {
  const auto tools = split(now.matcher, '|');
  const auto is_guarded = [&](std::string_view tool) { return std::ranges::count(tools, tool) > 0; };
  const bool has_all = now.matcher.empty() || (now.matcher.find_first_of("()[]\\") == std::string::npos &&
                                               std::ranges::all_of(split(old.matcher, '|'), is_guarded));
  now.matcher = old.matcher;
  // One on PermissionRequest is there to approve.
  return has_all && can_block_a_tool(now.event) && now.event != "PermissionRequest" && is_the_same(old, now);
}

Finding finding_for(const Hook *old, const Hook &now) {
  Finding finding{.rule = "hook.added",
                  .is_risk = true,
                  .subject = now.event,
                  .new_value = shown_hook(now, old),
                  .unmasked_new = shown_hook(now, old, Masks::off)};
  if (old == nullptr) {
    if (!now.matcher.empty())
      finding.message = concat("This runs by itself for ", now.matcher, ", with the user's rights.");
    return finding;
  }
  finding.old_value = shown_hook(*old, &now);
  finding.is_risk = !only_guards_more(*old, now);
  finding.rule = finding.is_risk ? "hook.changed" : "access.narrowed";
  // Otherwise an edit would get round a policy against new or removed hooks.
  if (old->command != now.command) finding.implies = {"hook.added", "hook.removed"};
  return finding;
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
    Entry place = *now;
    if (std::ranges::count(before, now->command, &Hook::command) > 0) place.origin.text = now->matcher;
    change.add(finding_for(old == gone.end() ? nullptr : *old, *now), nullptr, &place);
    if (old != gone.end()) gone.erase(old);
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
  const auto identity = [](const Hook &hook) {
    return std::tuple(hook.dialect, hook.folder, hook.owner, hook.is_ignored, hook.event);
  };
  for_each_group(change.before.hooks, change.after.hooks, identity,
                 [&](const Hooks &before, const Hooks &after) { judge_event(change, before, after); });
}

}  // namespace cowork::review
