#pragma once

#include "../coding/coding_agent.hpp"
#include "agents/dialect.hpp"

namespace cowork::codex {

using coding::Scope;
using coding::SettingsFile;

struct Plugin {
  std::string name;
  Path folder;
  Json manifest;
  bool is_the_projects = false;  // only the project's config switches it on, or changes its servers
  std::optional<SettingsFile> servers;
};

struct Codex : coding::Configuration {
  Codex(const Path &project, const Watch &watch);
  static JsonView facts();
  /// If one of these is there, the agent is.
  static std::vector<Path> signs(const coding::Surroundings &around);
  static logs::Places log_places(const coding::Surroundings &around);
  static constexpr std::string_view log_format = "codex_log";

  [[nodiscard]] Known<std::vector<SkillSource>> skill_sources() const;
  [[nodiscard]] Known<std::vector<BuiltInTool>> tools() const;
  [[nodiscard]] Known<std::vector<ConnectorDefinition>> connectors() const;
  [[nodiscard]] Known<Permissions> permissions() const;
  [[nodiscard]] Known<ModelChoice> model() const;

  /// `wanted`, or the first that the administrator's list under `key` allows.
  [[nodiscard]] std::string within_requirements(std::string_view key, std::string_view wanted) const;

  std::string trust_level;  // empty if the user was never asked
  SettingsFile requirements;
  std::vector<Plugin> plugins;
  std::vector<SettingsFile> hook_files;
  std::vector<PermissionRule> rules;
};

/// The prefix_rule() calls of a .rules file. Its other code, which may set what they use, goes to `rest`.
std::vector<PermissionRule> prefix_rules_in(std::string_view text, const Path &file, std::string *rest = nullptr);

Dialect dialect();

}  // namespace cowork::codex
