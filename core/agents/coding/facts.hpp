#pragma once

#include <set>

#include "agents/agent.hpp"
#include "configuration.hpp"

// Reads an agent's table of facts. claude_code/claude_code.toml explains its members.
namespace cowork::coding {

using Conditions = std::set<std::string_view>;

inline Conditions those_that_hold(std::initializer_list<std::pair<std::string_view, bool>> all) {
  Conditions conditions;
  for (const auto &[name, holds] : all) {
    if (holds) conditions.insert(name);
  }
  return conditions;
}

/// Those whose `when` holds.
std::vector<BuiltInTool> tools_in(JsonView facts, const Conditions &conditions);
SkillSource bundled_skills_in(JsonView facts, const Conditions &conditions);

/// With nothing but the mode to go by. `kind` is a tool's, or "connector".
Asks usual_asks(JsonView facts, std::string_view mode, std::string_view kind);

std::vector<NotableSetting> notable_settings_in(JsonView facts, const SettingsFile &file);
/// Warns of each setting in the table's `ignored`.
void warn_of_ignored_keys(JsonView facts, Configuration &configuration);
/// Notes the first key at the top of a file that the table lacks.
void note_unknown_keys(JsonView facts, const Configuration &configuration, std::vector<Report> &reports);

/// From where its program on PATH is installed, which is never run. Empty if that does not tell.
std::string installed_version(JsonView facts, const Watch &watch);

}  // namespace cowork::coding
