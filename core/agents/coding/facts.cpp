#include "facts.hpp"

#include <cctype>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_write.hpp"
#include "base/unicode.hpp"

namespace cowork::coding {
namespace {

bool holds(JsonView when, const Conditions &conditions) {
  return std::ranges::all_of(when.strings(), [&](std::string_view word) {
    return word.starts_with('!') ? !conditions.contains(word.substr(1)) : conditions.contains(word);
  });
}

/// The kind of the longest listed key that is `keys` or lies around it. Empty if there is none.
std::string_view kind_of(JsonView facts, const std::vector<std::string_view> &keys) {
  std::string_view kind;
  size_t longest = 0;
  for (const auto [name, listed] : facts["keys"].members()) {
    for (const JsonView dotted : listed.items()) {
      const auto steps = split(dotted.text(), '.');
      const auto fits = [](std::string_view step, std::string_view key) {
        return glob_fits(std::string(step), std::string(key));
      };
      if (steps.size() <= longest || std::ranges::mismatch(steps, keys, fits).in1 != steps.end()) continue;
      kind = name;
      longest = steps.size();
    }
  }
  return kind;
}

void add_notable(JsonView facts, JsonView value, std::vector<std::string_view> &keys, const Path &file,
                 std::vector<NotableSetting> &found) {
  if (value.is_object() || keys.empty()) {
    for (const auto [key, member] : value.members()) {
      keys.push_back(key);
      add_notable(facts, member, keys, file, found);
      keys.pop_back();
    }
    return;
  }
  const std::string_view kind = kind_of(facts, keys);
  if (is_one_of(kind, {"harmless", "shown-elsewhere"})) return;
  std::string pointer;
  for (const std::string_view key : keys) pointer = json_pointer(pointer, key);
  found.push_back({join(keys, "."), kind.empty() ? "unknown" : kind, value, {file, pointer}});
}

}  // namespace

std::vector<BuiltInTool> tools_in(JsonView facts, const Conditions &conditions) {
  std::vector<BuiltInTool> tools;
  for (const auto [name, tool] : facts["tools"].members()) {
    if (!holds(tool["when"], conditions)) continue;
    const Effects effects = Effects::from_json(tool["effects"]).value_or(Effects());
    const bool reaches_network = tool["network"].is_true();
    tools.push_back({std::string(name), effects.implied_risk(), reaches_network ? "network" : "local",
                     tool["does"].string(), effects, reaches_network});
  }
  return tools;
}

SkillSource bundled_skills_in(JsonView facts, const Conditions &conditions) {
  SkillSource source{.name = "bundled"};
  for (const auto [name, skill] : facts["skills"].members()) {
    if (!holds(skill["when"], conditions)) continue;
    source.given.push_back({.id = std::string(name),
                            .name = std::string(name),
                            .description = skill["does"].string(),
                            .category = "bundled",
                            .source = "bundled",
                            .rank = SkillRank::bundled});
  }
  return source;
}

Asks usual_asks(JsonView facts, std::string_view mode, std::string_view kind) {
  const auto *name = std::ranges::find(asks_names, facts["asks"][mode][kind].text_or("never"));
  return static_cast<Asks>(name - asks_names.begin());
}

std::vector<NotableSetting> notable_settings_in(JsonView facts, const SettingsFile &file) {
  std::vector<NotableSetting> found;
  std::vector<std::string_view> keys;
  add_notable(facts, file.values, keys, file.path, found);
  return found;
}

void warn_of_ignored_keys(JsonView facts, Configuration &configuration) {
  for (const SettingsFile &file : configuration.settings) {
    for (const auto [dotted, row] : facts["ignored"].members()) {
      const JsonView value = at_path(file.values, dotted);
      if (!value.exists() || (row["value"].exists() && !row["value"].equals(value))) continue;
      configuration.warn(file.path, ": ", configuration.name, " ignores \"", dotted, '"',
                         row["value"].exists() ? " when it is " + compact_json(value) : "",
                         Remedy(row["remedy"].text()));
    }
  }
}

void note_unknown_keys(JsonView facts, const Configuration &configuration, std::vector<Report> &reports) {
  std::set<std::string_view> known;
  for (const JsonMember kind : facts["keys"].members()) {
    for (const JsonView dotted : kind.value.items()) known.insert(dotted.text().substr(0, dotted.text().find('.')));
  }
  std::vector<std::string> unknown;
  for (const SettingsFile &file : configuration.settings) {
    for (const JsonMember member : file.values.members()) {
      if (!known.contains(member.key)) unknown.push_back(concat('"', clip(member.key, 60), "\" in ", file.path));
    }
  }
  if (unknown.empty()) return;
  reports.push_back(Report::note(configuration.name, ' ', facts["version"].text(), " has no setting ", unknown.front(),
                                 unknown.size() > 1 ? concat(", nor ", unknown.size() - 1, " more") : "",
                                 ", so the card takes no account of it"));
}

std::string installed_version(JsonView facts, const Watch &watch) {
  const auto program = find_program(facts["program"].text(), environment_variable("PATH"));
  if (!program) return {};
  watch(*program);
  constexpr int most_levels = 4;
  Path place = real_path(*program);
  for (int level = 0; level < most_levels && place.has_relative_path(); ++level, place = place.parent_path()) {
    // Its own installer keeps each version under its number.
    const std::string name = place.filename();
    const bool is_own_folder = place.parent_path().filename() == "versions" &&
                               contains(place.parent_path().parent_path().filename().native(), facts["program"].text());
    if (is_own_folder && std::isdigit(static_cast<unsigned char>(name.front())) != 0) return clip(name, 60);
    try {
      const auto package = read_json_file(place / "package.json", limits::config_bytes, {JsonSyntax::foreign});
      if (package && (*package)["name"].text() == facts["package"].text())
        return clip((*package)["version"].text(), 60);
    } catch (const Error &) {
      return {};
    }
  }
  return {};
}

}  // namespace cowork::coding
