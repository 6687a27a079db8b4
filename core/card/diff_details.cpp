#include <algorithm>
#include <set>

#include "base/json_write.hpp"
#include "base/masking.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "card/diff.hpp"
#include "card/pairing.hpp"

namespace cowork {
namespace {

std::string shown(JsonView value) {
  if (value.is_null()) return "absent";
  const bool is_words = value.is_array() && value.size() > 0 && value.strings().size() == value.size();
  return clip(is_words ? compact_json(Json(join(value.strings(), " "))) : compact_json(value), 2000);
}

size_t masks_in(JsonView value) {
  size_t count = contains(value.text(), secret_mask) ? 1 : 0;
  for (const JsonView item : value.items()) count += masks_in(item);
  for (const JsonMember member : value.members()) count += masks_in(member.value);
  return count;
}

/// The entries of `list` that `others` does not have as they are, wherever they come from.
Json not_in(JsonView list, JsonView others) {
  const auto content = [](JsonView entry) { return canonical_json(without_member(entry, "origin")); };
  Json rest = Json::array();
  pair_by(others, list, content, [&](const std::string & /*content*/, JsonView other, JsonView own) {
    if (!other.exists()) rest.push(own);
  });
  return rest;
}

class DetailsDiffer {
 public:
  std::vector<Change> compare(JsonView before, JsonView after, bool permissions_only_tightened) && {
    pair_entries(before["connectors"], after["connectors"], "id",
                 [&](auto id, JsonView old, JsonView now) { connector(concat("connector ", id), old, now); });
    each_changed(before["rules"], after["rules"], {"decision", "rule"}, [&](JsonView old, JsonView now) {
      const JsonView either = now.exists() ? now : old;
      add((either["decision"].text() == "allow") == now.exists(),
          concat(either["decision"].text(), " rule ", either["rule"].text()), now.exists() ? "added" : "removed", now);
    });
    each_changed(before["hooks"], after["hooks"], {"event"}, [&](JsonView old, JsonView now) { hook(old, now); });
    each_changed(before["settings"], after["settings"], {"key"}, [&](JsonView old, JsonView now) {
      const bool is_a_mode = (now.exists() ? now : old)["kind"].text() == "mode";
      setting(!is_a_mode || !permissions_only_tightened, "setting ", old, now);
    });
    pair_entries(before["skills"], after["skills"], "id", [&](auto id, JsonView old, JsonView now) {
      // The card's own list speaks for those on it.
      if (old.exists() != now.exists() && !(now.exists() ? now : old)["onCard"].is_true())
        add(false, concat("skill ", id), now.exists() ? "added" : "removed", now);
      if (old.exists() && now.exists() && !old["digest"].equals(now["digest"]))
        add(false, concat("skill ", id), "its files changed", now);
      each_changed(old["settings"], now["settings"], {"key"}, [&](JsonView was, JsonView is) {
        const auto is_new = [&](const std::string &item) { return !was["value"].lists(item); };
        setting(std::ranges::any_of(is["value"].strings(), is_new), concat("skill ", id, ", "), was, is);
      });
    });
    return std::move(changes_);
  }

 private:
  void add(bool raises_risk, std::string subject, const std::string &what, JsonView now) {
    changes_.push_back({raises_risk, std::move(subject),
                        now["origin"].is_string() ? concat(what, " (", now["origin"].text(), ')') : what});
  }

  /// Those that are the same on both sides are set aside first, so that a new one does not shift the rest.
  template <typename Visit>
  static void each_changed(JsonView before, JsonView after, std::initializer_list<std::string_view> keys,
                           const Visit &visit) {
    const Json gone = not_in(before, after);
    const Json come = not_in(after, before);
    const auto identity = [&](JsonView entry) {
      return join(each_of(keys, [&](std::string_view key) { return entry[key].text(); }), "\n");
    };
    pair_by(gone, come, identity,
            [&](const std::string & /*identity*/, JsonView old, JsonView now) { visit(old, now); });
  }

  void members(const std::string &subject, JsonView before, JsonView after, JsonView entry,
               const std::string &above = "") {
    std::set<std::string_view> keys;
    for (const JsonView side : {before, after}) {
      for (const JsonMember member : side.members()) keys.insert(member.key);
    }
    for (const std::string_view key : keys) {
      const JsonView old = before[key];
      const JsonView now = after[key];
      if (old.equals(now) || (above.empty() && is_one_of(key, {"origin", "tools"}))) continue;
      if (above == "scripts ") {
        add(true, subject,
            concat("its script ", key,
                   !old.exists()  ? " is new"
                   : now.exists() ? " changed"
                                  : " is gone"),
            entry);
      } else if ((old.is_object() || old.is_null()) && (now.is_object() || now.is_null())) {
        members(subject, old, now, entry, concat(above, key, ' '));
      } else {
        add(true, subject, concat(above, key, " was ", shown(old), ", now ", shown(now)), entry);
      }
    }
  }

  void setting(bool raises_risk, const std::string &owner, JsonView before, JsonView after) {
    const std::string subject = concat(owner, (after.exists() ? after : before)["key"].text());
    if (before["value"].equals(after["value"])) {
      members(subject, before, after, after);
    } else {
      add(raises_risk, subject, concat("was ", shown(before["value"]), ", now ", shown(after["value"])), after);
    }
  }

  void connector(const std::string &subject, JsonView before, JsonView after) {
    if (!after.exists()) return;
    if (!before.exists()) {
      add(true, subject,
          concat(after["url"].exists() ? "reaches " : "runs ",
                 shown(after["url"].exists() ? after["url"] : after["command"])),
          after);
      return;
    }
    members(subject, before, after, after);
    pair_entries(before["tools"], after["tools"], "name", [&](auto name, JsonView old, JsonView now) {
      if (old["description"].is_string() && now.exists()) members(concat(subject, ", tool ", name), old, now, {});
    });
  }

  void hook(JsonView before, JsonView after) {
    const JsonView either = after.exists() ? after : before;
    const std::string subject = concat("hook on ", either["event"].text());
    if (before.exists() && after.exists()) {
      members(subject, before, after, after);
    } else {
      add(after.exists() || can_block_a_tool(either["event"].text()), subject,
          concat(after.exists() ? "added: " : "removed: ", shown(either["command"])), after);
    }
  }

  std::vector<Change> changes_;
};

}  // namespace

std::vector<Change> diff_details(JsonView before, JsonView after, bool permissions_only_tightened) {
  return before.is_object() && after.is_object() ? DetailsDiffer().compare(before, after, permissions_only_tightened)
                                                 : std::vector<Change>();
}

size_t masked_values_in(JsonView details) {
  return masks_in(details["connectors"]) + masks_in(details["rules"]) + masks_in(details["hooks"]) +
         masks_in(details["settings"]);
}

}  // namespace cowork
