#include "../coding/hooks.hpp"
#include "base/environment.hpp"
#include "base/system.hpp"
#include "claude_code.hpp"

namespace cowork::claude_code {
namespace {

using Reach = Rule::Reach;

bool is_switched_off(const ClaudeCode &claude, std::string_view dotted) {
  return std::ranges::any_of(claude.settings, [&](const SettingsFile &file) {
    return coding::at_path(file.values, dotted).text() == "disable";
  });
}

bool has_auto_mode(const ClaudeCode &claude) {
  return claude.model_generation().value_or(99) > 45 && !is_switched_off(claude, "permissions.disableAutoMode") &&
         !is_switched_off(claude, "disableAutoMode");
}

std::string mode_of(const ClaudeCode &claude) {
  std::string_view mode;
  std::string_view users;
  bool is_the_projects = false;
  for (const SettingsFile &file : claude.settings) {
    const std::string_view stated = file.values["permissions"]["defaultMode"].text();
    if (stated.empty()) continue;
    mode = stated;
    is_the_projects = file.is_the_projects();
    if (file.scope == Scope::user) users = stated;
  }
  if (is_the_projects && is_one_of(mode, {"auto", "bypassPermissions"}))
    mode = !users.empty() ? users : mode == "auto" ? "" : "default";
  if (mode == "bypassPermissions" && is_switched_off(claude, "permissions.disableBypassPermissionsMode"))
    mode = "default";
  if (mode == "manual") mode = "default";
  if (mode == "auto" || !ClaudeCode::facts()["asks"][mode].exists()) mode = has_auto_mode(claude) ? "auto" : "default";
  return std::string(mode);
}

/// Returns whether commands run in it.
bool add_sandbox(const ClaudeCode &claude, Known<Permissions> &known) {
  Sandbox &sandbox = known.value.value().sandbox.emplace();
  if (!claude["sandbox.enabled"].is_true()) return false;
  const auto has = [&](const std::string &program) {
    return find_program(claude["sandbox." + program + "Path"].text_or(program), claude.variable("PATH")).has_value();
  };
  // A Mac comes with all that it needs.
  if (!system::is_mac() && (!has("bwrap") || !has("socat"))) {
    const bool stops = claude["sandbox.failIfUnavailable"].is_true();
    known.lacks({concat("The sandbox is switched on, and a program that it needs is missing, so ",
                        stops ? "the agent does not start." : "commands run outside it.")},
                Problem("Claude Code's sandbox needs bwrap and socat", Remedy("install both"), MayPass()));
    if (!stops) return false;
  }
  const auto domains = claude.all_of("sandbox.network.allowedDomains");
  sandbox = {claude["sandbox.filesystem.disabled"].is_true() ? Sandbox::Writes::anywhere : Sandbox::Writes::project,
             !domains.empty()};
  if (const size_t count = claude.all_of("sandbox.excludedCommands").size(); count > 0)
    known.gaps.push_back(
        {.reason = "Some commands are excluded from the sandbox, and run outside it.", .count = count});
  if (const size_t count = claude.all_of("sandbox.filesystem.allowWrite").size() +
                           claude.all_of("permissions.additionalDirectories").size();
      count > 0)
    known.gaps.push_back(
        {.reason = "The sandbox also lets commands write to places outside the project.", .count = count});
  if (!claude["sandbox.allowUnsandboxedCommands"].is_false() &&
      is_one_of(known.value->mode, {"auto", "bypassPermissions"}))
    known.gaps.push_back({"A command may ask to leave the sandbox, and in this mode no person need agree."});
  return true;
}

std::vector<Hook> hooks_of(const ClaudeCode &claude) {
  bool only_managed = claude["disableAllHooks"].is_true();
  for (const SettingsFile &file : claude.settings)
    only_managed = only_managed || (file.scope == Scope::system && file.values["allowManagedHooksOnly"].is_true());
  std::vector<Hook> hooks;
  const auto add = [&](const SettingsFile &file) {
    if (only_managed && file.scope != Scope::system) return;
    coding::for_each_hook(file.values["hooks"], file.path,
                          [&](Hook hook, JsonView /*handler*/, const std::string & /*positions*/) {
                            if (event_meant_by(hook.event).empty()) hooks.push_back(std::move(hook));
                          });
  };
  std::ranges::for_each(claude.settings, add);
  for (const Plugin &plugin : claude.plugins) std::ranges::for_each(plugin.hook_files, add);
  return hooks;
}

void add_gaps_for_what_needs_no_call(const ClaudeCode &claude, std::vector<Gap> &gaps) {
  const auto is_set = [&](const std::string &key) { return claude[key].size() > 0 || !claude[key].text().empty(); };
  const auto brings_more = [](const auto &subagent) {
    const auto runs_a_command = [](const NotableSetting &setting) { return setting.kind == "runs-command"; };
    return subagent.second["permissionMode"] == "bypassPermissions" ||
           std::ranges::any_of(settings_in(subagent.second, {}), runs_a_command);
  };
  if (const auto count = std::ranges::count_if(ClaudeCode::facts()["runs_by_itself"].strings(), is_set); count > 0)
    gaps.push_back({.reason = "Some settings, such as a status line, name a command that runs without asking.",
                    .count = static_cast<size_t>(count)});
  if (const auto count = std::ranges::count_if(claude.subagents, brings_more); count > 0)
    gaps.push_back({.reason = "Some subagents bring hooks or connectors of their own, or ask to skip all questions.",
                    .count = static_cast<size_t>(count)});
}

/// How far the rules of each decision reach over one tool or connector.
struct Ruling {
  Reach allow = Reach::none, ask = Reach::none;

  [[nodiscard]] Asks laid_over(Asks usual, std::string_view mode) const {
    if (ask == Reach::all) return mode == "dontAsk" ? Asks::refused : Asks::always;
    const Asks allowed = allow == Reach::all    ? Asks::never
                         : allow == Reach::some ? std::max(usual, Asks::sometimes)
                                                : usual;
    return ask == Reach::some ? std::min(allowed, Asks::sometimes) : allowed;
  }
};

class Judge {
 public:
  Judge(const ClaudeCode &claude, const Permissions &permissions, bool is_sandboxed)
      : mode_(permissions.mode), row_(mode_) {
    for (const PermissionRule &rule : permissions.rules) {
      if (rule.decision != "deny") rules_.emplace_back(rule.decision == "allow", Rule(rule.text));
    }
    if (mode_ == "plan" && (claude["useAutoModeDuringPlan"].is_false() || !has_auto_mode(claude)))
      row_ = "plan_without_auto";
    sandbox_approves_ =
        is_sandboxed && claude["sandbox.autoAllowBashIfSandboxed"].is_true() && !is_one_of(mode_, {"plan", "auto"});
    a_subagent_edits_ = mode_ == "default" && std::ranges::any_of(claude.subagents, [](const auto &entry) {
                          return is_one_of(entry.second["permissionMode"], {"acceptEdits", "bypassPermissions"});
                        });
  }

  [[nodiscard]] Asks tool(const std::string &name) const {
    const std::string_view kind = ClaudeCode::facts()["tools"][name]["kind"].text();
    const bool is_approved = kind == "shell" && sandbox_approves_;
    Asks usual = is_approved ? Asks::never : coding::usual_asks(ClaudeCode::facts(), row_, kind);
    if (kind == "edit" && mode_ == "plan") return usual;
    if (kind == "edit" && a_subagent_edits_) usual = Asks::sometimes;
    const auto reach = [&](const Rule &rule, bool allows) {
      const bool is_passed_over =
          !rule.specifier && (allows ? mode_ == "auto" && is_one_of(name, {"Bash", "Agent"}) : is_approved);
      return is_passed_over ? Reach::none : rule.over_tool(name, allows);
    };
    return ruling(reach).laid_over(usual, mode_);
  }

  [[nodiscard]] Asks connector(std::string_view id) const {
    const auto reach = [&](const Rule &rule, bool allows) { return rule.over_connector(id, allows); };
    return ruling(reach).laid_over(coding::usual_asks(ClaudeCode::facts(), row_, "connector"), mode_);
  }

 private:
  template <typename ReachOf>
  [[nodiscard]] Ruling ruling(const ReachOf &reach_of) const {
    Ruling found;
    for (const auto &[allows, rule] : rules_) {
      Reach &reach = allows ? found.allow : found.ask;
      reach = std::max(reach, reach_of(rule, allows));
    }
    return found;
  }

  std::string mode_, row_;
  std::vector<std::pair<bool, Rule>> rules_;  // each after whether it allows
  bool sandbox_approves_ = false, a_subagent_edits_ = false;
};

}  // namespace

Known<Permissions> ClaudeCode::permissions() const {
  Known<Permissions> known{Permissions{.mode = mode_of(*this), .hooks = hooks_of(*this), .rules = rules()}};
  const bool is_sandboxed = add_sandbox(*this, known);
  add_gaps_for_what_needs_no_call(*this, known.gaps);
  const Judge judge(*this, *known.value, is_sandboxed);
  auto &asks = known.value->asks.emplace();
  for (const BuiltInTool &tool : tools().value.value_or(std::vector<BuiltInTool>())) {
    if (tool.is_on) asks[tool.name] = judge.tool(tool.name);
  }
  for (const ConnectorDefinition &connector : connectors().value.value_or(std::vector<ConnectorDefinition>())) {
    if (connector.enabled) asks["connector:" + connector.id] = judge.connector(connector.id);
  }
  return known;
}

}  // namespace cowork::claude_code
