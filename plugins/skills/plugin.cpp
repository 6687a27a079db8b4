#include <algorithm>

#include "base/ranking.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "collect.hpp"
#include "embedded/describe.hpp"
#include "kit/digests.hpp"

namespace cowork {
namespace {

struct Counts {
  size_t on_card = 0, in_use = 0;
};

/// Puts those on the card first, and then those that it has no room for.
Counts choose_for_card(std::vector<Skill *> &skills) {
  const auto put_listed_first = [&] {
    return skills.size() - std::ranges::stable_partition(skills, &std::string::empty, &Skill::left_off).size();
  };
  const size_t in_use = put_listed_first();
  const auto placed = get_a_place(each_of(std::span(skills).first(in_use), &Skill::rank), limits::card_skills);
  const std::string no_room = concat("the card lists only ", limits::card_skills, " skills");
  for (size_t i = 0; i < in_use; ++i) {
    if (!placed[i]) skills[i]->leave_off(no_room);
  }
  return {put_listed_first(), in_use};
}

Json contribute(const Request &request) {
  std::vector<Skill> found = collect_skills(request);
  std::vector<Skill *> skills = in_order(found);
  const auto [on_card, in_use] = choose_for_card(skills);
  if (in_use > on_card) request.gap(skills_past_the_limit(in_use - on_card));
  Json entries = Json::array();
  for (const Skill *chosen : std::span(skills).first(on_card)) {
    const Skill &skill = *chosen;
    if (clip(skill.id, 1).empty()) continue;
    entries.push(Json::object({{"id", clip(skill.id, 120)},
                               {"name", clip(skill.name, 120)},
                               {"description", clip(skill.description, 500)},
                               {"tags", Json::array({skill.category.empty() ? "skill" : clip(skill.category, 60)})},
                               {"rank", static_cast<int>(skill.rank)}}));
  }
  return entries;
}

Json details(const Request &request) {
  std::vector<Skill> found = collect_skills(request);
  std::vector<Skill *> skills = in_order(found);
  const auto [on_card, in_use] = choose_for_card(skills);
  Json entries = Json::array();
  LineFinder lines;
  const auto setting_json = [&](const NotableSetting &setting) { return setting.to_json(lines); };
  for (size_t i = 0; i < in_use; ++i) {
    const Skill &skill = *skills[i];
    const Path file = skill.path;
    const Path content = equals_ignoring_case(file.filename().native(), "skill.md") ? file.parent_path() : file;
    entries.push(Json::object({{"id", skill.id},
                               {"description", skill.description},
                               {"onCard", i < on_card},
                               {"settings", each_of(skill.settings, setting_json)},
                               {"origin", file.empty() ? skill.source : skill.path},
                               {"digest", file.empty() ? Json() : content_digest(content)}}));
  }
  return Json::object({{"skills", std::move(entries)}});
}

Json list_entry(const Skill &skill, bool is_in_use) {
  return Json::object({{"id", Json::text_or_null(skill.id)},
                       {"name", Json::text_or_null(skill.name)},
                       {"description", Json::text_or_null(skill.description)},
                       {"category", Json::text_or_null(skill.category)},
                       {"source", skill.source},
                       {"pack", Json::text_or_null(skill.pack)},
                       {"path", skill.path},
                       {"inUse", is_in_use},
                       {"onCard", skill.left_off.empty()},
                       {"reason", Json::text_or_null(skill.left_off)}});
}

std::string list_text(const Skill &skill) {
  std::string text = printable(skill.id.empty() ? "(no id)" : skill.id);
  if (!skill.name.empty() && skill.name != skill.id) text += ": " + printable(skill.name);
  if (!skill.category.empty()) text += " [" + printable(skill.category) + ']';
  for (const std::string &line :
       {skill.description, concat(skill.path, " (", skill.source, skill.pack.empty() ? "" : " ", skill.pack, ')'),
        skill.left_off.empty() ? "" : "Not on the card: " + skill.left_off}) {
    if (!line.empty()) text += "\n    " + printable(line);
  }
  return text + '\n';
}

Json list(const Request &request) {
  std::vector<Skill> found = collect_skills(request);
  std::vector<Skill *> skills = in_order(found);
  const auto [on_card, in_use] = choose_for_card(skills);
  Json entries = Json::array();
  std::string text;
  for (size_t i = 0; i < skills.size(); ++i) {
    if (request.wants_json()) {
      entries.push(list_entry(*skills[i], i < in_use));
    } else {
      text += list_text(*skills[i]);
    }
  }
  text += concat(text.empty() ? "" : "\n", in_use > on_card ? concat(in_use, " skills in use; ") : "",
                 counted(on_card, "skill"), " on the card, ", skills.size() - on_card, " left off\n");
  return Json::object({{"json", std::move(entries)}, {"text", text}});
}

}  // namespace
}  // namespace cowork

COWORK_PLUGIN({"describe", cowork::described_by<embedded::describe>},
              {"contribute", cowork::json_method<cowork::contribute>},
              {"details", cowork::json_method<cowork::details>}, {"list", cowork::json_method<cowork::list>});
