// setting.*, permissions.mode, permissions.bypass, sandbox.*, folder.added, hook.switched and plugin.enabled
#include <algorithm>

#include "base/files.hpp"
#include "base/json_write.hpp"
#include "base/masked_json.hpp"
#include "base/text.hpp"
#include "judges.hpp"
#include "review/key_table.hpp"

namespace cowork::review {
namespace {

using Settings = std::vector<const Setting *>;

std::string word_for(JsonView value) {
  return value.is_null() ? "unset" : value.is_string() ? value.string() : canonical_json(value);
}

/// The same text however the value is ordered. Only the words of a command have an order.
std::string sorted_text(JsonView value, bool is_a_command) {
  std::vector<std::string> parts;
  for (const JsonView item : value.items()) parts.push_back(sorted_text(item, is_a_command));
  for (const auto [key, member] : value.members())
    parts.push_back(
        concat(compact_json(Json(key)), sorted_text(member, is_a_command || is_one_of(key, {"command", "args"}))));
  if (value.is_object() || !is_a_command) std::ranges::sort(parts);
  if (value.is_array() || value.is_object()) return parts.empty() ? "null" : concat('(', join(parts, ","), ')');
  return canonical_json(value);
}

/// Nothing if the order does not have it.
std::optional<size_t> rank_in(std::string_view order, const std::string &word) {
  const auto ranks = split(order, '<');
  const auto rank = std::ranges::find_if(
      ranks, [&](auto words) { return !word.empty() && std::ranges::count(split(words, ' '), word) > 0; });
  return rank == ranks.end() ? std::nullopt : std::optional(rank - ranks.begin());
}

bool moves_right(std::string_view order, JsonView was, JsonView is) {
  const auto now = is.text() == "unset" ? std::nullopt : rank_in(order, word_for(is));
  // A value that is not known may have been the strictest.
  return !now || *now > rank_in(order, word_for(was)).value_or(0);
}

bool is_wider(const Setting &setting, JsonView was, JsonView is) {
  switch (setting.widens) {
    case Widens::set:
      return !is.is_null();
    case Widens::removed:
      return !was.is_null();
    case Widens::lowered:
      return !was.number() || !is.number() || is.number() < was.number();
    case Widens::by_order:
      return std::ranges::any_of(setting.orders, [&](const std::string &order) { return moves_right(order, was, is); });
    default:
      return true;
  }
}

/// What is in force for `own`, on the side that has `all`: its scope's value, or else that of the nearest one above.
/// Within a scope lists add up, and otherwise its own file speaks for itself.
Json value_for(const Setting &own, const Settings &all) {
  const Setting *nearest = nullptr;
  const auto closeness = [&](const Setting &other) {
    return std::tuple(other.folder.native().size(), !other.owner.empty(), other.origin.file == own.origin.file);
  };
  for (const Setting *other : all) {
    if (own.sees(*other) && (nearest == nullptr || closeness(*other) >= closeness(*nearest))) nearest = other;
  }
  if (nearest == nullptr || !nearest->value.is_array()) return nearest == nullptr ? Json() : nearest->value;
  Json items = Json::array();
  for (const Setting *other : all) {
    for (const JsonView item :
         other->scope() == nearest->scope() ? other->value.items() : JsonRange<RawJson, JsonView>())
      items.push(item);
  }
  return items;
}

Json value_or_stand_in(const Setting &own, const Settings &namesakes, const std::vector<Setting> &all) {
  Json value = value_for(own, namesakes);
  const std::string_view other_key = look_up(own.table["unset_is"], own.keys).text();
  if (!value.is_null() || other_key.empty()) return value;
  Settings others;
  for (const Setting &other : all) {
    if (join(other.keys, ".") == other_key) others.push_back(&other);
  }
  return value_for(own, others);
}

std::vector<JsonView> items_of(JsonView value) {
  std::vector<JsonView> items;
  for (const JsonView item : value.items()) items.push_back(item);
  if (!value.is_array() && !value.is_null()) items.push_back(value);
  return items;
}

class SettingJudge {
 public:
  SettingJudge(const Setting *old, const Setting *now, std::vector<SettingChange> &changes)
      : old_(old), now_(now), setting_(now != nullptr ? *now : *old), changes_(changes) {}

  void judge(JsonView was, JsonView is) {
    const Widens widens = setting_.widens;
    if (widens == Widens::allows && was.size() > 0 && is.is_array() && is.size() == 0) {
      add(true, was, is);
      return;
    }
    const bool is_a_limit = widens == Widens::limit || widens == Widens::allows;
    if (is_a_limit && was.is_null() != is.is_null() && (widens == Widens::limit || is.is_null())) {
      add(is.is_null(), was, is);
    } else if (is_a_limit || widens == Widens::gains || widens == Widens::loses) {
      judge_items(was, is);
    } else if (const bool is_a_command = rule_for(is) == "setting.command";
               sorted_text(was, is_a_command) != sorted_text(is, is_a_command)) {
      const bool is_the_same =
          widens == Widens::by_order && !is_wider(setting_, was, is) && !is_wider(setting_, is, was);
      if (!is_the_same) add(is_wider(setting_, was, is), was, is);
    }
  }

 private:
  [[nodiscard]] std::string_view rule_for(JsonView value) const {
    return look_up(setting_.table["findings"], setting_.keys, value).text_or(setting_.rule);
  }

  [[nodiscard]] bool covers(JsonView wide, JsonView narrow) const {
    if (wide.equals(narrow)) return true;
    if (!wide.is_string() || !narrow.is_string()) return false;
    if (rule_for({}) == "permissions.allow" && setting_.dialect->covers != nullptr)
      return setting_.dialect->covers({"allow", wide.string()}, {"allow", narrow.string()});
    if (wide.text().starts_with("*.")) return narrow.text().ends_with(wide.text().substr(1));
    if (rule_for({}) != "folder.added" && !contains(setting_.key, "filesystem")) return false;
    const Path below = Path(narrow.text()).lexically_normal().lexically_relative(Path(wide.text()).lexically_normal());
    const auto start_of = [](std::string_view path) { return path.substr(0, path.find_first_not_of("~$/")); };
    return !below.empty() && *below.begin() != ".." && start_of(wide.text()) == start_of(narrow.text());
  }

  void judge_items(JsonView was, JsonView is) {
    const auto lacks = [&](JsonView list, JsonView item) {
      return std::ranges::none_of(items_of(list), [&](JsonView other) { return covers(other, item); });
    };
    for (const JsonView item : items_of(now_ != nullptr ? JsonView(now_->value) : is)) {
      if (lacks(was, item)) add(setting_.widens != Widens::loses, {}, item);
    }
    for (const JsonView item : items_of(old_ != nullptr ? JsonView(old_->value) : was)) {
      if (lacks(is, item)) add(setting_.widens == Widens::loses, item, {});
    }
  }

  void add(bool is_risk, JsonView was, JsonView is) {
    const auto shown_if_set = [&](JsonView value) {
      return value.is_null() ? std::nullopt : std::optional(shown(setting_, value));
    };
    Finding finding{.rule = is_risk ? rule_for(is) : "access.narrowed",
                    .is_risk = is_risk,
                    .subject = setting_.key,
                    .old_value = shown_if_set(was),
                    .new_value = shown_if_set(is)};
    if (!is.is_null()) finding.unmasked_new = word_for(is);
    if (is_risk) finding.message = look_up(setting_.table["says"], setting_.keys, is).text();
    changes_.push_back({std::move(finding), old_, now_, setting_.value.is_array() ? is.string() : ""});
  }

  const Setting *old_, *now_;
  const Setting &setting_;
  std::vector<SettingChange> &changes_;
};

}  // namespace

std::string shown(const Setting &setting, JsonView value, Masks masks) {
  if (masks == Masks::off) return word_for(value);
  const std::vector<std::string_view> keys(setting.keys.begin(), setting.keys.end());
  const bool is_a_choice =
      std::ranges::any_of(setting.orders, [&](auto &order) { return rank_in(order, word_for(value)).has_value(); });
  const Json masked = is_a_choice
                          ? Json(value)
                          : masked_setting(value, keys, setting.is_a_variable || setting.rule == "setting.unknown");
  return word_for(masked);
}

std::vector<SettingChange> setting_changes(const std::vector<Setting> &before, const std::vector<Setting> &after) {
  std::vector<SettingChange> changes;
  const auto identity = [](const Setting &setting) {
    return std::tuple(setting.dialect, setting.keys, setting.is_a_variable);
  };
  for_each_group(before, after, identity, [&](const Settings &old_side, const Settings &new_side) {
    const auto twin_in = [](const Settings &side, const Setting &own) -> const Setting * {
      const auto twin = std::ranges::find_if(side, [&](const Setting *other) {
        return other->scope() == own.scope() && other->origin.file == own.origin.file;
      });
      return twin == side.end() ? nullptr : *twin;
    };
    const auto judge_pair = [&](const Setting *old, const Setting *now) {
      const Setting &either = now != nullptr ? *now : *old;
      const Json was = value_or_stand_in(either, old_side, before);
      const Json is = value_or_stand_in(either, new_side, after);
      SettingJudge(old, now, changes).judge(was, is);
    };
    for (const Setting *now : new_side) judge_pair(twin_in(old_side, *now), now);
    for (const Setting *old : old_side) {
      if (twin_in(new_side, *old) == nullptr) judge_pair(old, nullptr);
    }
  });
  return changes;
}

void judge_settings(Case &change) {
  for (auto &[finding, old, now, item] : setting_changes(change.before.settings, change.after.settings)) {
    Entry place = now != nullptr ? *now : *old;
    place.origin.text = item;
    change.add(std::move(finding), old, now != nullptr ? &place : nullptr);
  }
}

}  // namespace cowork::review
