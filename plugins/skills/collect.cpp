#include "collect.hpp"

#include <strings.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "profile/locate.hpp"
#include "scan.hpp"

namespace cowork {
namespace {

std::vector<std::string> external_folders(const Request &request) {
  const Setting setting = derived_setting(request.profile(), "skills", "skill folders",
                                          [](JsonView row) { return Json(row["externalSkillDirectories"].strings()); });
  if (!setting.readable()) {
    request.report_unreadable(setting, "skills in its external folders are missing.",
                              "if CoWork has external skill folders, list them under [plugins.skills] dirs");
  }
  return setting.value.strings();
}

std::vector<Skill> scan_sources(const Request &request) {
  std::vector<Skill> skills;
  const auto scan = [&](const SkillSource &source) {
    std::ranges::move(scan_skills(request, source), std::back_inserter(skills));
  };
  const bool has_database = request.has_database();
  if (!request.installation().empty()) request.depends_on((request.installation() / "resources").native());
  if (const Path bundled = bundled_skills_folder(request.installation()); !bundled.empty()) {
    scan({.name = "installation", .folder = bundled, .manifests_only = true});
  } else if (has_database || !request.installation().empty()) {
    request.warn(
        "CoWork's installation was not found, so its bundled skills are missing; "
        "name the folder that holds resources/skills with --cowork-dir or [cowork] install_dir");
    request.gap(
        "CoWork's installation was not found, so its bundled skills are missing and the built-in tools may be another "
        "release's.");
  }
  for (const std::string &folder : has_database ? external_folders(request) : std::vector<std::string>()) {
    if (trim(folder).empty()) continue;
    scan({.name = "external", .folder = resolve_path(trim(folder), request.profile()), .manifests_only = true});
  }
  for (const std::string &written : request.config()["dirs"].strings()) {
    const Path folder = request.config_path(written);
    request.depends_on(folder.native());
    if (!is_present(folder))
      throw Error(folder, ": no such folder; check [plugins.skills] dirs in ", request.config_file());
    scan({.name = "dirs", .folder = folder, .manifests_only = false});
  }
  if (!request.profile().empty()) {
    scan({.name = "profile",
          .folder = request.profile() / "skills",
          .manifests_only = has_database,
          .must_exist = false});
  }
  return skills;
}

bool is_manifest(const Skill &skill) { return ascii_lower(skill.path.substr(skill.path.size() - 5)) == ".json"; }

/// The last of an id wins, before any filtering, except that a manifest always beats a folder.
void settle_ids(std::vector<Skill> &skills) {
  std::unordered_map<std::string_view, Skill *> winners;
  for (Skill &skill : skills) {
    if (skill.broken || skill.name.empty()) continue;
    Skill *loser = &skill;
    Skill *&winner = winners[skill.id];
    if (winner == nullptr || is_manifest(skill) || !is_manifest(*winner)) std::swap(winner, loser);
    if (loser == nullptr) continue;
    // One source overriding another is meant; two different skills of one name side by side is not.
    const bool clash = loser->source == winner->source && loser->left_off.empty() &&
                       is_manifest(*loser) == is_manifest(*winner) && loser->description != winner->description;
    if (clash) {
      loser->mark_broken(concat("its id is also that of ", winner->path, "; rename one"));
    } else {
      loser->left_off = concat("it is replaced by ", winner->path);
    }
  }
  // A folder beside its own manifest is how CoWork stores an imported skill, not a second one.
  std::unordered_set<std::string> imported;
  for (const auto &[id, skill] : winners) imported.insert(concat(skill->source, '/', id));
  std::erase_if(skills, [&](const Skill &skill) {
    return skill.name.empty() && !skill.broken && imported.contains(concat(skill.source, '/', skill.id));
  });
}

void apply_disabled(const Request &request, std::vector<Skill> &skills) {
  for (const std::string &id : request.config()["disabled"].strings()) {
    bool found = false;
    for (Skill &skill : skills) {
      if (skill.id != id) continue;
      found = true;
      skill.broken = false;
      skill.leave_off("it is disabled in the config");
    }
    if (found) continue;
    request.warn(concat(request.config_file(), ": no skill has the id \"", id,
                        "\" that [plugins.skills] disabled names; `cowork-host skills list` shows the ids"));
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
  settle_ids(skills);
  apply_disabled(request, skills);
  size_t skipped = 0;
  for (const Skill &skill : skills) {
    if (skill.broken) request.warn(concat(skill.path, " is skipped: ", skill.left_off));
    if (skill.left_off.empty() && !skill.warning.empty()) request.warn(concat(skill.path, ": ", skill.warning));
    skipped += skill.broken ? 1 : 0;
  }
  if (skipped > 0) request.gap(concat("Skill files or folders that could not be used: ", skipped, '.'));
  std::ranges::stable_sort(skills, comes_first);
  return skills;
}

}  // namespace cowork
