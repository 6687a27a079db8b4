#include <algorithm>

#include "agents/permissions.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "card/diff.hpp"
#include "card/schemas.hpp"
#include "views/outline.hpp"

namespace cowork {
namespace {

/// The loosest answer among the tools that `counts`. One that the card does not state may be any.
template <typename Counts>
std::optional<Asks> loosest(const Outline &outline, const Counts &counts) {
  std::optional<Asks> found;
  for (const auto &group : outline.tools) {
    for (const Outline::Tool &tool : group) {
      if (counts(tool)) found = std::max(found, std::optional(tool.asks.value_or(Asks::sometimes)));
    }
  }
  return found;
}

bool has_effect(const Outline::Tool &tool, std::string_view effect) {
  return std::ranges::count(tool.effects, effect) > 0;
}

/// The tools other than shells that write and may not ask, and whether that is true of all that write.
std::pair<std::vector<std::string>, bool> unasked_writers(const Outline &outline) {
  std::vector<std::string> names;
  bool are_all = true;
  for (const auto &group : outline.tools) {
    for (const Outline::Tool &tool : group) {
      if (tool.is_a_shell || !has_effect(tool, "writes")) continue;
      if (tool.asks.value_or(Asks::sometimes) >= Asks::sometimes) names.push_back(tool.name);
      are_all = are_all && tool.asks == Asks::never;
    }
  }
  std::ranges::sort(names);
  return {names, are_all};
}

bool is_sandboxed(JsonView sandbox) {
  return is_one_of(sandbox["writes"].text(), {"none", "project"}) || sandbox["network"].is_false();
}

std::string sandbox_text(JsonView card) {
  const JsonView sandbox = params_of(card, permissions_uri)["sandbox"];
  if (!sandbox.is_object()) return "perhaps outside any sandbox";
  if (!is_sandboxed(sandbox)) return "outside any sandbox";
  bool has_a_way_out = false;
  for (const JsonView gap : tool_hints_of(card)["gaps"].items())
    has_a_way_out = has_a_way_out || contains(gap["reason"].text(), "sandbox");
  const std::string_view writes = sandbox["writes"].text();
  return concat("in a sandbox that ",
                writes == "none"      ? "is read-only"
                : writes == "project" ? "can write in the project"
                                      : "can write anywhere",
                sandbox["network"].is_false() ? " and has no network" : " and reaches the network",
                has_a_way_out ? ", but which does not hold everything (see the gaps)" : "");
}

size_t hook_count(JsonView permissions) {
  size_t count = 0;
  for (const JsonMember event : permissions["hooks"].members())
    count += static_cast<size_t>(std::clamp(event.value.number().value_or(1), 0.0, 1e6));
  return count;
}

void add_facts(JsonView card, Outline &outline) {
  const JsonView permissions = params_of(card, permissions_uri);
  const std::string mode = clip(permissions["mode"].text_or("not known"), 60);
  std::vector<Outline::Fact> facts = {
      {"Mode",
       {{mode + (permissions["asks"].is_object() ? "" : ", and which tools ask first is not known") +
         "; a flag of the agent can override its settings"}}}};
  if (permissions["sandbox"].is_object())
    facts.push_back(
        {"Sandbox", {{is_sandboxed(permissions["sandbox"]) ? "commands run " + sandbox_text(card) : "none"}}});
  std::vector<std::string> events;
  for (const auto [event, count] : permissions["hooks"].members())
    events.push_back(concat(compact_json(count), " on ", clip(event, 60)));
  if (permissions["hooks"].is_object())
    facts.push_back({"Hooks", {{events.empty() ? "none" : clip(join(events, ", "), 500)}}});
  outline.facts.insert(outline.facts.begin(), facts.begin(), facts.end());
}

}  // namespace

void add_permissions(JsonView card, Outline &outline) {
  const JsonView permissions = params_of(card, permissions_uri);
  if (!permissions.is_object()) return;
  add_facts(card, outline);
  if (!permissions["asks"].is_object()) return;

  const auto shell = loosest(outline, [](const Outline::Tool &tool) { return tool.is_a_shell; });
  const auto web = loosest(outline, [](const Outline::Tool &tool) {
    return tool.connector.empty() && !tool.is_a_shell && tool.reaches_network && has_effect(tool, "reads");
  });
  std::optional<Asks> connectors;
  for (const Outline::Connector &connector : outline.connectors)
    connectors = std::max(connectors, std::optional(connector.asks.value_or(Asks::sometimes)));

  std::vector<std::string> deeds;
  auto &words = outline.unasked.emplace();
  const auto add = [&](std::optional<Asks> asks, std::string_view noun, std::string_view always,
                       std::string_view at_times) {
    if (asks < Asks::sometimes) return;
    words.push_back(concat(asks == Asks::never ? "" : "some ", noun));
    if (!always.empty()) deeds.emplace_back(asks == Asks::never ? always : at_times);
  };
  add(shell, "commands", "", "");
  add(connectors, "connectors", "use connectors' tools", "use some connectors' tools");
  // Otherwise this would seem to contradict the sandbox, which holds only commands.
  const std::string_view by = permissions["sandbox"]["network"].is_false() ? " with its web tools" : "";
  add(web, "network", concat("reach the network", by), concat("reach the network", by, " at times"));
  if (const auto [names, are_all] = unasked_writers(outline); !names.empty())
    add(are_all ? Asks::never : Asks::sometimes, "changes", "change files", "make changes with " + some_of(names));
  const size_t hooks = hook_count(permissions);
  if (hooks > 0) words.emplace_back("hooks");

  std::vector<std::string> lead;
  if (shell >= Asks::sometimes)
    lead.push_back(concat("Can run ", shell == Asks::never ? "any command" : "some commands", " without asking, ",
                          sandbox_text(card), '.'));
  if (!deeds.empty())
    lead.push_back(
        concat(lead.empty() ? "Without asking, it can " : "Without asking, it can also ", listed(deeds), '.'));
  if (shell == Asks::always)
    lead.push_back(concat("Asks before it runs a command, which then runs ", sandbox_text(card), '.'));
  if (hooks > 0)
    lead.push_back(concat(counted(hooks, "hook"), hooks == 1 ? " runs by itself" : " run by themselves",
                          ", outside any sandbox."));
  bool a_hook_judges_calls = false;
  for (const JsonMember event : permissions["hooks"].members())
    a_hook_judges_calls = a_hook_judges_calls || can_block_a_tool(event.key);
  if (shell == Asks::always && a_hook_judges_calls) lead.emplace_back("A hook may approve a call in the user's place.");
  if (!words.empty()) outline.is_calm = false;
  outline.verdict.insert(outline.verdict.begin(), lead.begin(), lead.end());
}

}  // namespace cowork
