#include "collect.hpp"

#include <strings.h>

#include <algorithm>
#include <future>
#include <unordered_map>
#include <unordered_set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "scan.hpp"

namespace cowork {
namespace {

std::vector<Skill> joined(std::vector<std::vector<Skill>> lists) {
  size_t count = 0;
  for (const auto &list : lists) count += list.size();
  std::vector<Skill> skills;
  skills.reserve(count);
  for (auto &list : lists) std::ranges::move(list, std::back_inserter(skills));
  return skills;
}

std::vector<Skill> scan_sources(const Request &request) {
  auto sources = request.take(request.agent().skill_sources()).value_or(std::vector<SkillSource>());
  for (const std::string &written : request.config()["dirs"].strings()) {
    const Path folder = request.places().config_path(written);
    request.watch(folder);
    if (!is_present(folder))
      throw Error(folder, ": no such folder", Remedy("check [plugins.skills] dirs in ", request.places().config_file));
    sources.insert(std::ranges::find_if(sources, &SkillSource::beats_config), {"dirs", folder});
  }
  auto from_packs = std::async(std::launch::async, [&] { return request.agent().pack_skills(); });
  auto lists = each_of(sources, [&](const SkillSource &source) { return scan_skills(request, source); });
  lists.push_back(request.take(from_packs.get()).value_or(std::vector<Skill>()));
  return joined(std::move(lists));
}

bool is_manifest(const Skill &skill) {
  return skill.path.size() > 5 &&
         equals_ignoring_case(std::string_view(skill.path).substr(skill.path.size() - 5), ".json");
}

/// Where one source has several folders of one name, such as mail/skill and shop/skill, their headers' names tell them
/// apart.
void name_namesakes_apart(std::vector<Skill> &skills) {
  std::unordered_map<std::string, std::vector<Skill *>> by_folder_name;
  for (Skill &skill : skills) {
    if (!skill.name.empty() && !skill.is_broken() && !is_manifest(skill) && skill.namesakes == Skill::Namesakes::clash)
      by_folder_name[concat(skill.source, '/', skill.id)].push_back(&skill);
  }
  for (const auto &entry : by_folder_name) {
    const auto &namesakes = entry.second;
    if (std::ranges::all_of(namesakes, [&](const Skill *skill) { return skill->name == namesakes.front()->name; }))
      continue;
    for (Skill *skill : namesakes) skill->folder_name = std::exchange(skill->id, skill->name);
  }
}

using Winners = std::unordered_map<std::string_view, Skill *>;

/// The last of an id wins, before any filtering, except that a manifest always beats a folder.
Winners settle_ids(std::vector<Skill> &skills) {
  Winners winners(skills.size());
  for (Skill &skill : skills) {
    if (skill.is_broken() || skill.is_unloaded || skill.name.empty()) continue;
    if (skill.namesakes == Skill::Namesakes::stay) {
      // A card's ids must differ.
      for (int number = 2; skill.left_off.empty() && winners.contains(skill.id); ++number)
        skill.id = concat(skill.name, '-', number);
      if (!skill.left_off.empty()) continue;
    }
    Skill *loser = &skill;
    Skill *&winner = winners[skill.id];
    if (winner == nullptr || is_manifest(skill) || !is_manifest(*winner)) std::swap(winner, loser);
    if (loser == nullptr) continue;
    // One source overriding another is meant; two different skills of one name side by side is not.
    const bool clash = skill.namesakes == Skill::Namesakes::clash && loser->source == winner->source &&
                       loser->pack == winner->pack && loser->left_off.empty() &&
                       is_manifest(*loser) == is_manifest(*winner) && loser->description != winner->description;
    if (clash) {
      loser->mark_broken(Problem("its id is also that of ", winner->path, Remedy("rename one")));
    } else {
      loser->left_off = concat("it is replaced by ", winner->path);
    }
  }
  return winners;
}

/// A folder beside its own manifest is how an agent stores a skill that it imported, not a second one.
void drop_imported_folders(std::vector<Skill> &skills, const Winners &winners) {
  const auto is_unread = [](const Skill &skill) { return skill.name.empty() && !skill.is_broken(); };
  if (std::ranges::none_of(skills, is_unread)) return;
  std::unordered_set<std::string> imported;
  for (const auto &[id, skill] : winners) imported.insert(concat(skill->source, '/', id));
  std::erase_if(skills, [&](const Skill &skill) {
    return is_unread(skill) && imported.contains(concat(skill.source, '/', skill.id));
  });
}

void apply_disabled(const Request &request, std::vector<Skill> &skills) {
  for (const std::string &id : request.config()["disabled"].strings()) {
    bool found = false;
    for (Skill &skill : skills) {
      if (skill.id != id && (skill.folder_name.empty() || skill.folder_name != id)) continue;
      found = true;
      skill.fault = Problem();
      skill.leave_off("it is disabled in the config");
    }
    if (found) continue;
    request.warn(Problem(request.places().config_file, ": no skill has the id \"", id,
                         "\" that [plugins.skills] disabled names", Remedy("`cowork-host skills list` shows the ids")));
  }
}

bool comes_first(const Skill &a, const Skill &b) {
  if (a.priority != b.priority) return a.priority < b.priority;
  for (const auto member : {&Skill::category, &Skill::name, &Skill::id}) {
    if (const int order = strcasecmp((a.*member).c_str(), (b.*member).c_str()); order != 0) return order < 0;
  }
  return false;
}

}  // namespace

std::vector<Skill> collect_skills(const Request &request) {
  std::vector<Skill> skills = scan_sources(request);
  name_namesakes_apart(skills);
  drop_imported_folders(skills, settle_ids(skills));
  apply_disabled(request, skills);
  size_t skipped = 0;
  for (const Skill &skill : skills) {
    if (skill.is_broken()) request.warn(Problem(skill.path, " is skipped: ", skill.fault));
    if ((skill.left_off.empty() || (skill.is_unloaded && skill.namesakes != Skill::Namesakes::clash)) &&
        !skill.warning.empty())
      request.warn(Problem(skill.path, ": ", skill.warning));
    skipped += skill.is_broken() ? 1 : 0;
  }
  if (skipped > 0) request.gap({.reason = "Some skill files or folders could not be used.", .count = skipped});
  return skills;
}

std::vector<Skill *> in_order(std::vector<Skill> &skills) {
  std::vector<Skill *> order;
  order.reserve(skills.size());
  for (Skill &skill : skills) order.push_back(&skill);
  std::ranges::stable_sort(order, [](const Skill *a, const Skill *b) { return comes_first(*a, *b); });
  return order;
}

}  // namespace cowork
