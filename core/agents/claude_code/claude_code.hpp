#pragma once

#include "../coding/coding_agent.hpp"
#include "agents/dialect.hpp"
#include "agents/front_matter.hpp"

namespace cowork::claude_code {

using coding::Scope;
using coding::SettingsFile;

struct Plugin {
  std::string name;
  Path folder;
  Json manifest;
  bool is_the_projects = false;  // only the project's settings switch it on
  std::vector<SettingsFile> server_files, hook_files;
};

/// What is taken from .claude.json, which also holds keys and megabytes of history.
struct State {
  Path file;
  Json servers;
  Json project;  // its entry for this project's root
  bool trusts_a_parent = false, has_api_key = false, has_account = false, refused_a_key = false;
};

struct ClaudeCode : coding::Configuration {
  ClaudeCode(const Path &project, const Watch &watch);
  static JsonView facts();
  /// If one of these is there, the agent is.
  static std::vector<Path> signs(const coding::Surroundings &around);
  static logs::Places log_places(const coding::Surroundings &around);
  static constexpr std::string_view log_format = "claude_code_log";

  [[nodiscard]] Known<std::vector<SkillSource>> skill_sources() const;
  [[nodiscard]] Known<std::vector<BuiltInTool>> tools() const;
  [[nodiscard]] Known<std::vector<ConnectorDefinition>> connectors() const;
  [[nodiscard]] Known<Permissions> permissions() const;
  [[nodiscard]] Known<ModelChoice> model() const;

  /// The settings' `env` beats the shell.
  [[nodiscard]] std::string variable(const std::string &variable_name) const;
  [[nodiscard]] bool is_set(const std::string &variable_name) const;
  [[nodiscard]] std::vector<PermissionRule> rules() const;
  [[nodiscard]] coding::Conditions conditions() const;

  enum class Payment : uint8_t { key, login_token, stored_login, unsure };
  [[nodiscard]] Payment payment() const;
  [[nodiscard]] std::string model_id() const;
  /// 46 for a 4.6 model; nothing if the id does not tell.
  [[nodiscard]] std::optional<int> model_generation() const;

  State state;
  std::vector<SettingsFile> server_files;
  std::vector<Plugin> plugins;
  std::map<std::string, FrontMatter> subagents;
  bool has_stored_login = false;
};

State read_state(const Path &file, const coding::Surroundings &around);
std::vector<Plugin> read_plugins(ClaudeCode &claude, const coding::FileReader &reader);
void warn_of_what_is_ignored(ClaudeCode &claude, const coding::FileReader &reader);

/// What the header of a skill or subagent allows or runs. Each key gets `prefix` in front.
std::vector<NotableSetting> settings_in(const FrontMatter &header, const Path &file, const std::string &prefix = "");
/// The event that `written` is a wrong spelling of, or else "".
std::string_view event_meant_by(std::string_view written);

/// One permission rule, such as Bash(git *).
struct Rule {
  explicit Rule(std::string_view text);
  std::string tool;
  std::optional<std::string> specifier;

  enum class Reach : uint8_t { none, some, all };
  [[nodiscard]] Reach over_tool(const std::string &name, bool allows) const;
  [[nodiscard]] Reach over_connector(std::string_view id, bool allows) const;
  /// Whether a denial with it takes the tool from the model.
  [[nodiscard]] bool hides(const std::string &name) const;
};

Dialect dialect();

}  // namespace cowork::claude_code
