#include <set>

#include "agents/permissions.hpp"
#include "agents/registry.hpp"
#include "base/json_write.hpp"
#include "card/diff.hpp"

namespace cowork {
namespace {

/// What is not known may be the loosest.
template <typename Names>
size_t looseness(const Names &names, JsonView value) {
  return static_cast<size_t>(std::ranges::find(names, value.text()) - names.begin());
}

std::string word_for(JsonView value) {
  return value.is_null() ? "not known" : value.is_string() ? value.string() : compact_json(value);
}

void add_change(std::vector<Change> &changes, bool is_looser, std::string subject, JsonView before, JsonView after) {
  if (!before.equals(after))
    changes.push_back({is_looser, std::move(subject), concat("was ", word_for(before), ", now ", word_for(after))});
}

void compare_asks(JsonView before, JsonView after, std::vector<Change> &changes) {
  // A tool that came or went is reported as such.
  for (const auto [name, now] : after.members()) {
    if (before[name].exists())
      add_change(changes, looseness(asks_names, now) > looseness(asks_names, before[name]),
                 concat("asking before ", name), before[name], now);
  }
}

void compare_hooks(JsonView before, JsonView after, std::vector<Change> &changes) {
  std::set<std::string_view> events;
  for (const JsonView side : {before, after}) {
    for (const JsonMember member : side.members()) events.insert(member.key);
  }
  for (const std::string_view event : events) {
    const Json was = before[event].number().value_or(0);
    const Json is = after[event].number().value_or(0);
    add_change(changes, is.number() > was.number() || can_block_a_tool(event), concat("hooks on ", event), was, is);
  }
}

}  // namespace

std::vector<Change> diff_permissions(JsonView before, JsonView after) {
  if (!before.is_object()) return {};
  if (!after.is_object()) return {{true, "permissions", "became unknown"}};
  std::vector<Change> changes;
  for (const auto *part : {"sandbox", "asks", "hooks"}) {
    if (before[part].is_object() && !after[part].is_object())
      changes.push_back({true, concat("permissions: ", part), "became unknown"});
  }
  compare_asks(before["asks"], after["asks"], changes);
  const bool has_asks = before["asks"].is_object() && after["asks"].is_object();
  const bool is_looser =
      has_asks ? std::ranges::any_of(changes, &Change::raises_risk) || after["mode"].is_null()
               : !before["mode"].is_null() && !is_stricter_mode(after["mode"].text(), before["mode"].text());
  std::vector<Change> first;
  add_change(first, is_looser, "permission mode", before["mode"], after["mode"]);
  if (const JsonView was = before["sandbox"], is = after["sandbox"]; was.is_object() && is.is_object()) {
    add_change(first, looseness(Sandbox::writes_names, is["writes"]) > looseness(Sandbox::writes_names, was["writes"]),
               "where the sandbox lets commands write", was["writes"], is["writes"]);
    add_change(first, !is["network"].is_false(), "the network in the sandbox", was["network"], is["network"]);
  }
  if (before["hooks"].is_object() && after["hooks"].is_object()) compare_hooks(before["hooks"], after["hooks"], first);
  changes.insert(changes.begin(), first.begin(), first.end());
  return changes;
}

}  // namespace cowork
