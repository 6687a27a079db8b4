#include "card/diff.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "agents/effects.hpp"
#include "agents/registry.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "card/pairing.hpp"
#include "card/schemas.hpp"
#include "card/tool_group.hpp"

namespace cowork {
namespace {

std::string shown(JsonView value) { return value.exists() ? clip(compact_json(value), 80) : "absent"; }

std::string from_to(std::string_view key, JsonView before, JsonView after) {
  const std::string was = shown(before);
  const std::string is = shown(after);
  return was == is ? concat(key, " changed") : concat(key, " changed from ", was, " to ", is);
}

/// Lists of tags, modes or requirements mean the same in any order.
bool same_content(JsonView a, JsonView b) {
  if (a.equals(b)) return true;
  const auto sorted = [](JsonView list) {
    std::vector<std::string> texts;
    for (const JsonView item : list.items()) texts.push_back(canonical_json(item));
    std::ranges::sort(texts);
    return texts;
  };
  return a.is_array() && b.is_array() && sorted(a) == sorted(b);
}

/// In A2A's own members, an absent list or map is an empty one.
bool is_a2a_default(JsonView value) {
  return value.is_null() || ((value.is_array() || value.is_object()) && value.size() == 0);
}

/// Calls `visit(key, before, after)` for the members of two objects that differ.
template <typename Visit>
void differing_members(JsonView before, JsonView after, std::initializer_list<std::string_view> except,
                       const Visit &visit) {
  for (const auto [key, value] : after.members()) {
    if (!is_one_of(key, except) && !same_content(before[key], value)) visit(key, before[key], value);
  }
  for (const auto [key, value] : before.members()) {
    if (!is_one_of(key, except) && !after[key].exists() && !value.is_null()) visit(key, value, JsonView());
  }
}

/// What a gap is about, whatever its size.
std::string identity_of(JsonView gap) {
  return compact_json(Json::array({gap["section"], gap["plugin"], gap["subject"], gap["reason"]}));
}

double size_of(JsonView gap) { return gap["count"].number().value_or(gap["omitted"].number().value_or(0)); }

std::string group_text(JsonView tool) { return ascii_lower(row_of(judge_tool(tool).group).title); }

/// What the three hints amount to.
std::string_view hints_text(JsonView tool) {
  if (tool["destructive"].is_true()) return "destructive";
  if (tool["readOnly"].is_true()) return "read-only";
  return tool["destructive"].is_false() ? "non-destructive" : "not stated";
}

/// A tool that executes can already do all the rest.
bool gains_effects(JsonView before, JsonView after) {
  if (!Effects::from_json(after)) return true;
  return !before.lists("executes") &&
         std::ranges::any_of(after.strings(), [&](const std::string &effect) { return !before.lists(effect); });
}

class Differ {
 public:
  std::vector<Change> compare(JsonView before, JsonView after) && {
    old_is_agents_own_ = is_agents_own_card(before, tool_hints_of(before));
    std::set<std::string_view> seen;
    changes_ = diff_permissions(params_of(before, permissions_uri), params_of(after, permissions_uri));
    std::ranges::move(diff_details(params_of(before, details_uri), params_of(after, details_uri)),
                      std::back_inserter(changes_));
    tool_hints(tool_hints_of(before), tool_hints_of(after));
    access(before, after);
    pair_entries(before["skills"], after["skills"], "id",
                 [&](auto id, JsonView old, JsonView now) { entry(concat("skill ", id), old, now); });
    pair_entries(before["capabilities"]["extensions"], after["capabilities"]["extensions"], "uri",
                 [&](auto uri, JsonView old, JsonView now) {
                   const bool is_ours = is_one_of(uri, {tool_hints_uri, permissions_uri, details_uri});
                   if (is_ours && now.exists() && !seen.insert(uri).second)
                     add(true, concat("extension ", uri), "is on the card twice");
                   if (!is_ours || uri == tool_hints_uri)
                     entry(concat("extension ", uri), old, now, {is_ours ? "params" : "uri"});
                 });
    members("capabilities", before["capabilities"], after["capabilities"], {"extensions"});
    members("card", before, after, {"signatures", "skills", "capabilities", "supportedInterfaces", "securitySchemes"});
    return std::move(changes_);
  }

 private:
  void add(bool raises_risk, std::string subject, std::string what) {
    changes_.push_back({raises_risk, std::move(subject), std::move(what)});
  }

  void members(const std::string &subject, JsonView before, JsonView after,
               std::initializer_list<std::string_view> except) {
    differing_members(before, after, except, [&](std::string_view key, JsonView old, JsonView now) {
      if (is_a2a_default(old) && is_a2a_default(now)) return;
      // A 0.3 card keeps its interfaces and security in these.
      const bool about_access =
          is_one_of(camel_case(key), {"securityRequirements", "security", "url", "preferredTransport",
                                      "additionalInterfaces", "supportedInterfaces", "securitySchemes"});
      add(about_access, subject, from_to(key, old, now));
    });
  }

  void entry(const std::string &subject, JsonView before, JsonView after,
             std::initializer_list<std::string_view> except = {}) {
    if (before.exists() && after.exists()) {
      members(subject, before, after, except);
    } else {
      add(false, subject, after.exists() ? "added" : "removed");
    }
  }

  void access(JsonView before, JsonView after) {
    // Clients take the first interface that they support, so the order of those that stay matters too.
    const RawJson *previous = nullptr;
    pair_entries(
        before["supportedInterfaces"], after["supportedInterfaces"], "url", [&](auto url, JsonView old, JsonView now) {
          const std::string subject = concat("interface ", url);
          if (!old.exists() || !now.exists()) {
            add(now.exists(), subject, now.exists() ? "added" : "removed");
            return;
          }
          if (previous != nullptr && &old.raw() < previous)
            add(true, subject, "another interface is now preferred to it");
          previous = &old.raw();
          differing_members(old, now, {},
                            [&](auto key, JsonView was, JsonView is) { add(true, subject, from_to(key, was, is)); });
        });
    differing_members(before["securitySchemes"], after["securitySchemes"], {},
                      [&](auto name, JsonView old, JsonView now) {
                        add(old.exists(), concat("security scheme ", name),
                            !old.exists()  ? "added"
                            : now.exists() ? from_to("its definition", old, now)
                                           : "removed");
                      });
  }

  void tool_hints(JsonView before, JsonView after) {
    if (section_is_comparable("builtInTools", before, after))
      tools("built-in tool ", before["builtInTools"], after["builtInTools"]);
    if (section_is_comparable("connectors", before, after)) {
      pair_entries(before["connectors"], after["connectors"], "id",
                   [&](auto, JsonView old, JsonView now) { connector(old, now); });
    }
    model(before["model"], after["model"]);
    if (!old_is_agents_own_) gaps(before["gaps"], after["gaps"], true);
    gaps(after["gaps"], before["gaps"], false);
    members("tool hints", before, after, {"builtInTools", "connectors", "model", "gaps"});
  }

  bool section_is_comparable(const char *section, JsonView before, JsonView after) {
    const bool known = after[section].is_array();
    if (before[section].is_array() != known) add(!known, section, known ? "became known" : "became unknown");
    return known;
  }

  void connector(JsonView before, JsonView after) {
    const JsonView either = after.exists() ? after : before;
    const std::string subject = concat("connector ", either["name"].text_or(either["id"].text()));
    if (!before.exists() || !after.exists()) add(after.exists(), subject, after.exists() ? "added" : "removed");
    if (!after.exists()) return;
    tools(subject + ", tool ", before["tools"], after["tools"]);
    if (!before.exists()) return;
    // An agent's own card has neither of these members.
    const bool listed = after["toolsSource"].text() != "none";
    if (before["toolsSource"].exists() && (before["toolsSource"].text() != "none") != listed) {
      add(!listed, subject, listed ? "its tools became known" : "its tools became unknown");
    }
    if (before["definitionsDigest"].exists() && !before["definitionsDigest"].equals(after["definitionsDigest"])) {
      add(true, subject, "its tools' definitions changed (definitionsDigest)");
    }
    members(subject, before, after, {"tools", "toolsSource", "listedAt", "definitionsDigest"});
  }

  void tools(const std::string &prefix, JsonView before, JsonView after) {
    pair_entries(before, after, "name", [&](std::string_view name, JsonView old, JsonView now) {
      if (!now.exists()) {
        add(false, concat(prefix, name), "removed");
      } else if (!old.exists()) {
        if (old_is_agents_own_ && now["readOnly"].is_null() && now["costClass"].text() != "external") return;
        add(judge_tool(now).group != ToolGroup::reads || now["network"].is_true(), concat(prefix, name),
            concat("added (", group_text(now), ')'));
      } else if (!old.equals(now)) {
        tool(concat(prefix, name), old, now);
      }
    });
  }

  void tool(const std::string &subject, JsonView before, JsonView after) {
    const bool had_no_hints = !before["readOnlyHint"].exists() && after["readOnlyHint"].exists();
    std::vector<std::string> parts;
    bool risk = false;
    differing_members(
        before, after, {"description", "effects", "network"}, [&](std::string_view key, JsonView old, JsonView now) {
          // An agent's own card has no hints, and writes an unstated readOnly as false.
          if (had_no_hints && (key.ends_with("Hint") || (key == "readOnly" && old.is_false() && now.is_null()))) return;
          const bool lost = old.boolean() && !now.boolean();
          const bool reaches_further = key == "costClass" && old.text() == "local";
          risk = risk || lost || reaches_further || (key.starts_with("readOnly") && old.is_true()) ||
                 (key.starts_with("destructive") && now.is_true());
          parts.push_back(from_to(key, old, now));
        });
    if (hints_text(before) != hints_text(after))
      parts = {concat("was ", hints_text(before), ", now ", hints_text(after))};

    for (const std::string_view key : {"effects", "network", "description"}) {
      const JsonView old = before[key];
      const JsonView now = after[key];
      // A card from before these members says nothing by lacking them.
      if (!old.exists() || same_content(old, now)) continue;
      risk = risk || (key == "effects" && gains_effects(old, now)) || (key == "network" && !now.is_false());
      parts.push_back(from_to(key, old, now));
    }
    if (!parts.empty()) add(risk, subject, join(parts, "; "));
  }

  void model(JsonView before, JsonView after) {
    differing_members(before, after, {"pricesAsOf"}, [&](std::string_view key, JsonView old, JsonView now) {
      if (key == "provider" && !old.exists()) return;
      const bool dearer = key.ends_with("Per1M") && old.number() && now.number() > old.number();
      const bool class_worse = key == "class" && old.text_or("unknown") != "unknown" && now.text() != "local";
      add(dearer || class_worse, "model", from_to(key, old, now));
    });
  }

  void gaps(JsonView known, JsonView others, bool are_new) {
    std::unordered_map<std::string, double> sizes;
    for (const JsonView gap : known.items()) sizes.emplace(identity_of(gap), size_of(gap));
    for (const JsonView gap : others.items()) {
      const auto same = sizes.find(identity_of(gap));
      if (same != sizes.end() && size_of(gap) <= same->second) continue;
      add(are_new, concat("gap in ", gap["section"].text_or("the card")),
          concat(are_new ? "new or wider: " : "closed or narrower: ", gap_text(gap)));
    }
  }

  bool old_is_agents_own_ = false;
  std::vector<Change> changes_;
};

}  // namespace

review::Finding Change::as_finding() const {
  return finding.value_or(review::Finding{.rule = raises_risk ? "card.widened" : "card.changed",
                                          .is_risk = raises_risk,
                                          .subject = subject,
                                          .message = what});
}

std::vector<Change> diff_cards(const JsonView &before, const JsonView &after) {
  std::vector<Change> changes = Differ().compare(before, after);
  std::ranges::stable_partition(changes, &Change::raises_risk);
  return changes;
}

}  // namespace cowork
