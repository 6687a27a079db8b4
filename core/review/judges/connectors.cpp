// connector.added, connector.changed, connector.trusted and connector.removed
#include <algorithm>

#include "base/masking.hpp"
#include "base/text.hpp"
#include "judges.hpp"

namespace cowork::review {
namespace {

std::string shown_launch(const Connector &connector, Masks masks = Masks::on) {
  const auto quoted = [](const std::string &word) {
    return word.empty() || word.find_first_of(" \t\n'") != std::string::npos ? shell_word(word) : word;
  };
  return join(each_of(masks == Masks::on ? masked_words(connector.launch) : connector.launch, quoted), " ");
}

/// With its other keys, so that a waiver for it covers nothing more.
std::string shown_whole(const Connector &connector, Masks masks = Masks::on) {
  auto keys = each_of(connector.settings, [&](const Setting &own) {
    return concat(join(own.keys, "."), '=', shown(own, own.value, masks));
  });
  std::ranges::sort(keys);
  return concat(shown_launch(connector, masks), keys.empty() ? "" : concat(" with ", join(keys, ", ")));
}

void judge_keys(Case &change, const Connector *old, const Connector *now) {
  const std::vector<Setting> none;
  const Connector &either = now != nullptr ? *now : *old;
  // Both are taken to be of one file and scope, wherever the old one was.
  std::vector<Setting> before = old != nullptr ? old->settings : none;
  for (Setting &setting : before) {
    std::tie(setting.folder, setting.owner, setting.origin.file) =
        std::tie(either.folder, either.owner, either.origin.file);
  }
  for (SettingChange &key : setting_changes(before, now != nullptr ? now->settings : none)) {
    key.finding.subject = either.name;
    change.add(std::move(key.finding), key.old, key.now);
  }
}

void judge_pair(Case &change, const Connector *old, const Connector *now) {
  const bool was_on = old != nullptr && !old->is_off;
  const bool is_on = now != nullptr && !now->is_off;
  const Connector &either = now != nullptr ? *now : *old;
  // One with no command only adjusts, or switches off, a connector of the user's own.
  const bool only_adjusts = (old == nullptr || old->launch.empty()) && (now == nullptr || now->launch.empty());
  if (only_adjusts && old != nullptr && old->is_off && (now == nullptr || is_on)) {
    change.add({.rule = "connector.added", .is_risk = true, .subject = either.name, .old_value = "off"}, old, now);
  } else if (only_adjusts && (now == nullptr || is_on) && (was_on || !either.settings.empty())) {
    judge_keys(change, old, now);
  } else if (!is_on) {
    if (was_on || old == nullptr)
      change.add({.rule = "connector.removed",
                  .subject = either.name,
                  .old_value = was_on ? std::optional(shown_whole(*old)) : std::nullopt},
                 old, now);
  } else if (!was_on) {
    Finding finding{.rule = "connector.added", .is_risk = true, .subject = now->name, .new_value = shown_whole(*now)};
    finding.unmasked_new = shown_whole(*now, Masks::off);
    if (old != nullptr) finding.old_value = "off";
    for (const SettingChange &key : setting_changes({}, now->settings)) {
      if (key.finding.rule == "connector.trusted") finding.implies.push_back(key.finding.rule);
    }
    change.add(std::move(finding), old, now);
  } else {
    const bool launch_changed = old->launch != now->launch;
    if (launch_changed || old->transport != now->transport) {
      Entry place = *now;
      const auto first_new = std::ranges::mismatch(now->launch, old->launch).in1;
      if (first_new != now->launch.end()) place.origin.text = *first_new;
      change.add({.rule = "connector.changed",
                  .is_risk = true,
                  .subject = now->name,
                  .key = launch_changed ? "" : now->key + ".type",
                  .old_value = launch_changed ? shown_launch(*old) : old->transport,
                  .new_value = launch_changed ? shown_launch(*now) : now->transport,
                  .unmasked_new = launch_changed ? shown_launch(*now, Masks::off) : now->transport},
                 old, &place);
    }
    judge_keys(change, old, now);
  }
}

}  // namespace

void judge_connectors(Case &change) {
  using Connectors = std::vector<const Connector *>;
  // One that moves between a client's files may start to count, so its file is a part of it.
  const auto identity = [](const Connector &connector) {
    return std::tuple(connector.dialect, connector.folder, connector.owner, connector.origin.file.filename(),
                      connector.key);
  };
  for_each_group(change.before.connectors, change.after.connectors, identity,
                 [&](const Connectors &before, const Connectors &after) {
                   for (size_t i = 0; i < std::max(before.size(), after.size()); ++i)
                     judge_pair(change, i < before.size() ? before[i] : nullptr, i < after.size() ? after[i] : nullptr);
                 });
}

}  // namespace cowork::review
