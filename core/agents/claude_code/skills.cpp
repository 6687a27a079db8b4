#include "base/environment.hpp"
#include "base/unicode.hpp"
#include "claude_code.hpp"

namespace cowork::claude_code {
namespace {

/// The settings' say over every skill, wherever it comes from.
struct Overrides {
  std::map<std::string, std::string> by_name;
  bool has_skill_tool = true;

  void apply(Skill &skill) const {
    const auto own = by_name.find(skill.id);
    if (own != by_name.end() && is_one_of(own->second, {"off", "user-invocable-only"}))
      skill.leave_off("skillOverrides hides it from the model");
    if (!has_skill_tool) skill.leave_off("the model has no Skill tool");
  }
};

SkillConvention convention_for(const Overrides &overrides, const std::string &plugin, bool is_of_commands) {
  const auto judge = [=](Skill &skill, const FrontMatter &header, const Watch & /*watch*/) {
    // The name in the header is only a label.
    skill.name = skill.id = concat(plugin, plugin.empty() ? "" : ":", skill.id);
    skill.pack = plugin;
    if (is_of_commands) skill.category = "command";
    if (skill.description.empty()) skill.description = "It has no description.";
    if (ascii_lower(header["disable-model-invocation"]) == "true")
      skill.leave_off("only a person may start it (disable-model-invocation)");
    if (!header["paths"].empty()) skill.leave_off("the model sees it only once it works on one of its paths");
    skill.settings = settings_in(header, skill.path);
    overrides.apply(skill);
  };
  return {.depth = is_of_commands ? limits::skill_folder_depth : 1, .is_of_commands = is_of_commands, .judge = judge};
}

}  // namespace

std::vector<NotableSetting> settings_in(const FrontMatter &header, const Path &file, const std::string &prefix) {
  const JsonView kinds = ClaudeCode::facts()["header_keys"];
  std::map<std::string, std::vector<std::string>> values;
  for (const JsonMember kind : kinds.members()) {
    if (!header[kind.key].empty()) values[std::string(kind.key)] = header.list(kind.key);
  }
  for (const auto &[key, value] : header.nested) values[key].push_back(value);
  std::vector<NotableSetting> found;
  for (const auto &[key, all] : values) {
    if (const JsonView kind = kinds[key.substr(0, key.find('.'))]; kind.exists())
      found.push_back({prefix + key, kind.text(), all, {file}});
  }
  return found;
}

Known<std::vector<SkillSource>> ClaudeCode::skill_sources() const {
  const auto offered = tools().value.value_or(std::vector<BuiltInTool>());
  Overrides overrides{.has_skill_tool = std::ranges::any_of(
                          offered, [](const BuiltInTool &tool) { return tool.name == "Skill" && tool.is_on; })};
  for (const SettingsFile &file : settings) {
    for (const auto [id, value] : file.values["skillOverrides"].members())
      overrides.by_name[std::string(id)] = value.text();
  }

  Known<std::vector<SkillSource>> known;
  auto &sources = known.value.emplace();
  sources.push_back(coding::bundled_skills_in(facts(), conditions()));
  const bool drops_bundled = (*this)["disableBundledSkills"].is_true();
  if (drops_bundled)
    known.gaps.push_back({"One bundled skill stays although they are switched off, and it is not known which."});
  for (Skill &skill : sources.back().given) {
    if (drops_bundled) skill.leave_off("disableBundledSkills is set");
    overrides.apply(skill);
  }
  for (const bool is_of_commands : {true, false}) {
    const std::string below = is_of_commands ? "commands" : "skills";
    const auto add = [&](std::string_view source, const Path &place) {
      coding::add_skill_folder(sources, source, place / below, convention_for(overrides, "", is_of_commands));
    };
    for (const Plugin &plugin : plugins) {
      std::vector<std::string> places = plugin.manifest[below].strings();
      places.insert(places.end(), {below, std::string(plugin.manifest[below].text_or(below))});
      for (const std::string &place : places)
        coding::add_skill_folder(sources, "plugin", resolve_path(place, plugin.folder),
                                 convention_for(overrides, plugin.name, is_of_commands), SkillRank::added_pack);
    }
    for (const Path &place : around.folders_in_root()) {
      if (place / ".claude" != folder) add("project", place / ".claude");
    }
    add("user", folder);
    add("managed", managed / ".claude");
  }
  return known;
}

}  // namespace cowork::claude_code
