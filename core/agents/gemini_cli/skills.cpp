#include "agents/front_matter.hpp"
#include "base/unicode.hpp"
#include "gemini_cli.hpp"

namespace cowork::gemini_cli {

Known<std::vector<SkillSource>> GeminiCli::skill_sources() const {
  const auto apply_switches = [are_on = !(*this)["skills.enabled"].is_false(),
                               disabled = all_of("skills.disabled")](Skill &skill) {
    if (!are_on) skill.leave_off("skills are switched off");
    if (std::ranges::any_of(disabled, [&](const std::string &id) { return equals_ignoring_case(id, skill.id); }))
      skill.leave_off("it is in skills.disabled");
  };
  const auto convention_for = [&](const std::string &extension) {
    const auto judge = [=](Skill &skill, const FrontMatter &header, const Watch & /*watch*/) {
      skill.name = skill.id = header["name"].empty() ? skill.id : clip(header["name"]);
      skill.pack = extension;
      if (header["name"].empty() || skill.description.empty())
        skill.mark_ignored(
            Problem("Gemini CLI ignores a skill that lacks a name or a description", Remedy("put both in its header")));
      apply_switches(skill);
    };
    return SkillConvention{.depth = 1, .judge = judge};
  };

  std::vector<SkillSource> sources = {coding::bundled_skills_in(facts(), {})};
  std::ranges::for_each(sources.back().given, apply_switches);
  for (const Extension &extension : extensions)
    coding::add_skill_folder(sources, "extension", extension.folder / "skills", convention_for(extension.name),
                             SkillRank::added_pack);
  for (const auto *below : {".gemini/skills", ".agents/skills"})
    coding::add_skill_folder(sources, "user", home / below, convention_for(""));
  for (const auto *below : {".gemini/skills", ".agents/skills"}) {
    if (is_trusted) coding::add_skill_folder(sources, "project", around.project / below, convention_for(""));
  }
  return {std::move(sources)};
}

}  // namespace cowork::gemini_cli
