#pragma once

#include "review/judge.hpp"

namespace cowork::review {

/// Both sides, and the findings so far.
class Case {
 public:
  Case(const Inventory &old_side, const Inventory &new_side) : before(old_side), after(new_side) {}

  /// Completes `finding` with its entry's agent, key and place, and by default with its rule's sentence.
  /// `now` is null for something that was removed.
  void add(Finding finding, const Entry *old, const Entry *now);
  [[nodiscard]] bool has_finding_in(const std::string &file) const { return files_with_findings_.contains(file); }
  std::vector<Finding> finish();

  const Inventory &before, &after;

 private:
  int line_of(const Origin &origin, bool is_there);

  std::vector<Finding> findings_;
  std::set<std::string> files_with_findings_;
  std::map<std::pair<bool, std::string>, LineIndex> lines_;  // by side and file
};

/// Calls `visit(old, now)` with the entries of each side that `identity` gives the same value. Either may be empty.
template <typename Item, typename Identity, typename Visit>
void for_each_group(const std::vector<Item> &before, const std::vector<Item> &after, const Identity &identity,
                    const Visit &visit) {
  using Items = std::vector<const Item *>;
  std::map<decltype(identity(before.front())), std::pair<Items, Items>> groups;
  for (const Item &item : before) groups[identity(item)].first.push_back(&item);
  for (const Item &item : after) groups[identity(item)].second.push_back(&item);
  for (auto &[name, sides] : groups) visit(sides.first, sides.second);
}

/// One change of a setting, with no place yet.
struct SettingChange {
  Finding finding;
  const Setting *old, *now;
  std::string item;  // the entry of a list that is new
};
std::vector<SettingChange> setting_changes(const std::vector<Setting> &before, const std::vector<Setting> &after);
enum class Masks : uint8_t { on, off };
/// A text is shown as it is, and anything else as JSON.
std::string shown(const Setting &setting, JsonView value, Masks masks = Masks::on);

/// The first line of `after` that is not as in `before`.
int first_other_line(std::string_view before, std::string_view after);

void judge_unreadable(Case &change);
void judge_settings(Case &change);
void judge_rules(Case &change);
void judge_connectors(Case &change);
void judge_hooks(Case &change);
void judge_scripts(Case &change);
void judge_texts(Case &change);

}  // namespace cowork::review
