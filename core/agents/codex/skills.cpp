#include "agents/front_matter.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "codex.hpp"

namespace cowork::codex {
namespace {

/// What [[skills.config]] hides. A project's has no effect.
struct Hidden {
  std::map<std::string, bool> by_name, by_path;

  explicit Hidden(const Codex &codex) {
    for (const SettingsFile &file : codex.settings) {
      for (const JsonView entry : (file.is_the_projects() ? JsonView() : file.values["skills"]["config"]).items()) {
        if (entry["name"].is_string()) by_name[entry["name"].string()] = entry["enabled"].is_false();
        if (entry["path"].is_string())
          by_path[real_path(resolve_path(entry["path"].text(), file.path.parent_path()))] = entry["enabled"].is_false();
      }
    }
  }

  void apply(Skill &skill) const {
    const auto says_so = [](const auto &table, const std::string &key) { return table.contains(key) && table.at(key); };
    if (says_so(by_name, skill.id) || (!by_path.empty() && says_so(by_path, real_path(skill.path))))
      skill.leave_off("it is switched off under [[skills.config]]");
  }
};

bool is_only_for_people(const Skill &skill, const Watch &watch) {
  const Path file = Path(skill.path).parent_path() / "agents/openai.yaml";
  watch(file);
  const auto text = read_file(file, limits::skill_header_bytes);
  return text && read_yaml(*text)["policy.allow_implicit_invocation"] == "false";
}

SkillConvention convention_for(const Hidden &hidden, const std::string &plugin) {
  const auto judge = [=](Skill &skill, const FrontMatter &header, const Watch &watch) {
    skill.name = skill.id =
        concat(plugin, plugin.empty() ? "" : ":", header["name"].empty() ? skill.id : clip(header["name"]));
    skill.pack = plugin;
    skill.namesakes = Skill::Namesakes::stay;
    if (skill.description.empty())
      skill.mark_ignored(Problem("Codex ignores a skill that has no description", Remedy("add one to its header")));
    if (is_only_for_people(skill, watch)) skill.leave_off("only a person may start it (allow_implicit_invocation)");
    hidden.apply(skill);
  };
  return {.depth = limits::skill_folder_depth, .judge = judge};
}

}  // namespace

Known<std::vector<SkillSource>> Codex::skill_sources() const {
  const Hidden hidden(*this);
  std::vector<SkillSource> sources = {coding::bundled_skills_in(facts(), {})};
  for (Skill &skill : sources.back().given) {
    if ((*this)["skills.bundled.enabled"].is_false()) skill.leave_off("bundled skills are switched off");
    skill.path = folder / "skills/.system" / skill.id / "SKILL.md";
    hidden.apply(skill);
    skill.path.clear();
  }
  const auto add = [&](std::string_view source, const Path &place) {
    coding::add_skill_folder(sources, source, place, convention_for(hidden, ""));
  };
  add("user", folder / "skills");
  add("user", around.home / ".agents/skills");
  add("managed", managed / "skills");
  // These load even where the project is not trusted.
  for (const Path &place : around.folders_in_root()) {
    add("project", place / ".codex/skills");
    add("project", place / ".agents/skills");
  }
  for (const Plugin &plugin : plugins) {
    coding::add_skill_folder(sources, "plugin",
                             resolve_path(plugin.manifest["skills"].text_or("skills"), plugin.folder),
                             convention_for(hidden, plugin.name), SkillRank::added_pack);
  }
  return {std::move(sources)};
}

}  // namespace cowork::codex
