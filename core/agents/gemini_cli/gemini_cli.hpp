#pragma once

#include "../coding/coding_agent.hpp"
#include "agents/dialect.hpp"

namespace cowork::gemini_cli {

using coding::Scope;
using coding::SettingsFile;

struct Extension {
  std::string name;
  Path folder;
  SettingsFile manifest;
  std::optional<SettingsFile> hooks;
};

/// One rule of the policy engine, from a policy file or from a setting.
struct Policy {
  int priority = 0;  // its tier is the thousands
  std::string tool;  // a glob
  std::string server;
  std::string_view decision;  // allow, ask or deny
  std::vector<std::string> modes;
  std::string condition;  // empty if it holds for any arguments
  Origin origin;
};

struct GeminiCli : coding::Configuration {
  GeminiCli(const Path &project, const Watch &watch);
  static JsonView facts();
  /// If one of these is there, the agent is.
  static std::vector<Path> signs(const coding::Surroundings &around);
  static logs::Places log_places(const coding::Surroundings &around);
  static constexpr std::string_view log_format = "gemini_cli_log";

  [[nodiscard]] Known<std::vector<SkillSource>> skill_sources() const;
  [[nodiscard]] Known<std::vector<BuiltInTool>> tools() const;
  [[nodiscard]] Known<std::vector<ConnectorDefinition>> connectors() const;
  [[nodiscard]] Known<Permissions> permissions() const;
  [[nodiscard]] Known<ModelChoice> model() const;

  /// The shell beats a .env file.
  [[nodiscard]] std::string variable(const std::string &variable_name) const;
  [[nodiscard]] std::string mode() const;
  /// Lays the policies over its own filter.
  void hide_denied_tools(ConnectorDefinition &connector) const;

  Path home;
  std::optional<SettingsFile> enablement;  // of its servers
  std::vector<Extension> extensions;       // those that are on here
  std::vector<Policy> policies;            // a later one beats an earlier one
  Environment env_file;                    // only the variables that we need
};

std::vector<Policy> read_policies(GeminiCli &gemini, const coding::FileReader &reader);

/// Throws at a bad rule, which voids the whole file.
void require_sound_policies(JsonView document);
/// A policy's word for it, in ours.
std::string_view decision_of(std::string_view written);
Json parse_settings(std::string_view text);

Dialect dialect();

}  // namespace cowork::gemini_cli
