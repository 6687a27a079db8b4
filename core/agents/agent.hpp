#pragma once

#include "agents/connector.hpp"
#include "agents/effects.hpp"
#include "agents/front_matter.hpp"
#include "agents/known.hpp"
#include "agents/ledger.hpp"
#include "agents/model_choice.hpp"
#include "agents/permissions.hpp"
#include "agents/skill.hpp"
#include "agents/task.hpp"
#include "base/stamp.hpp"

namespace cowork {

/// What the card says where the config does not. All but the description may be empty.
struct Identity {
  std::string name, description, version, documentation_url;
};

/// How an agent reads a folder of SKILL.md files, in place of our own rules.
struct SkillConvention {
  int depth = 1;                // of the skills' folders, or of the commands'
  bool is_of_commands = false;  // each .md file is one, and a/b.md has the id a:b
  /// Is given the skill with its folder's name and its header's description. It settles the rest.
  std::function<void(Skill &, const FrontMatter &, const Watch &)> judge;
};

struct SkillSource {
  std::string_view name;  // as `skills list` shows it
  Path folder;
  /// Set if the agent reads only the manifests there: why a SKILL.md is of no use.
  std::string_view why_only_manifests;
  bool must_exist = true;
  bool beats_config = false;  // its skills replace those of the config's `dirs`
  SkillRank rank = SkillRank::own;
  std::optional<SkillConvention> convention;
  std::vector<Skill> given;  // with no folder: those that ship inside the program
};

struct BuiltInTool {
  std::string name;
  ToolRisk risk;
  std::string_view cost_class = "local";
  std::string description;  // one sentence; empty if it is not known
  std::optional<Effects> effects;
  std::optional<bool> reaches_network;
  bool is_on = true;
};

/// How much of each connector a caller needs. Only the last two may be slow, or hold secrets.
enum class ConnectorDetail : uint8_t { enabled_only, with_disabled, as_written, with_connections };

/// An agent can give out a card by itself, by a setting that is not ours to change.
struct OwnPublishing {
  std::string_view json_member;
  std::optional<bool> is_on;
  std::string_view advice;  // empty if it is surely off
};

/// One agent, seen from one project. It says where things are and what is on; the plugins scan,
/// connect, price and estimate. Each answer is read when it is asked for, on any thread.
class Agent {
 public:
  Agent() = default;
  Agent(const Agent &) = delete;
  Agent &operator=(const Agent &) = delete;
  virtual ~Agent() = default;

  // These throw if the agent is not there at all.
  [[nodiscard]] virtual Known<Identity> identity() const = 0;
  /// Later ones replace earlier ones' skills.
  [[nodiscard]] virtual Known<std::vector<SkillSource>> skill_sources() const = 0;
  [[nodiscard]] virtual Known<std::vector<BuiltInTool>> tools() const = 0;
  [[nodiscard]] virtual Known<std::vector<ConnectorDefinition>> connectors(ConnectorDetail detail) const = 0;

  /// The skills that come in its own kind of package. They replace those of every source.
  [[nodiscard]] virtual Known<std::vector<Skill>> pack_skills() const { return {}; }
  [[nodiscard]] virtual Known<Permissions> permissions() const { return {}; }
  [[nodiscard]] virtual std::vector<NotableSetting> notable_settings() const { return {}; }
  [[nodiscard]] virtual Known<ModelChoice> model() const { return {}; }
  /// Files in which the agent keeps prices. They need not exist.
  [[nodiscard]] virtual std::vector<Path> price_catalogs() const { return {}; }

  /// The id that a name such as "opus" stands for, or else that name.
  [[nodiscard]] virtual std::string model_called(const std::string &name) const { return name; }

  /// No value if it keeps no record of its requests.
  [[nodiscard]] virtual Known<Ledger> ledger(const LedgerQuery & /*query*/) const { return {}; }
  /// Whether it answers the next two, which it does without reading its whole ledger.
  [[nodiscard]] virtual bool keeps_history() const { return false; }
  /// Ended tasks, in any order.
  [[nodiscard]] virtual Known<std::vector<Task>> history(const HistoryQuery & /*query*/) const { return {}; }
  /// The latest first.
  [[nodiscard]] virtual std::vector<ModelUse> models_used(size_t /*count*/) const { return {}; }

  [[nodiscard]] virtual std::optional<OwnPublishing> own_publishing() const { return {}; }
  /// What `doctor` shows of the agent's own files.
  [[nodiscard]] virtual std::vector<Diagnosis> diagnose() const = 0;
};

}  // namespace cowork
