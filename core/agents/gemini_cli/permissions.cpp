#include "../coding/hooks.hpp"
#include "base/environment.hpp"
#include "base/system.hpp"
#include "gemini_cli.hpp"

namespace cowork::gemini_cli {
namespace {

bool holds_in(const Policy &policy, const std::string &mode) {
  // Policy files spell one mode in another way than the settings do.
  const auto is_this = [&](const std::string &named) {
    return named == mode || (named == "autoEdit" && mode == "auto_edit");
  };
  return policy.modes.empty() || std::ranges::any_of(policy.modes, is_this);
}

/// What the policies make of one tool or connector, taken from the lowest.
struct Verdict {
  Asks asks;
  bool is_denied = false;

  void take(const Policy &policy, bool covers_it_all) {
    const Asks own = policy.decision == "allow" ? Asks::never : policy.decision == "ask" ? Asks::always : Asks::refused;
    if (covers_it_all && policy.condition.empty()) {
      *this = {own, own == Asks::refused};
    } else if (own != Asks::refused) {
      is_denied = false;
      asks = asks == own || (asks == Asks::refused && own == Asks::always) ? own : Asks::sometimes;
    }
  }
};

Verdict verdict_on_tool(const GeminiCli &gemini, const std::string &name, const std::string &mode) {
  const JsonView row = GeminiCli::facts()["tools"][name];
  Verdict verdict{coding::usual_asks(GeminiCli::facts(), mode, row["kind"].text()),
                  mode == "plan" && row["kind"].text() == "shell"};
  for (const Policy &policy : gemini.policies) {
    if (policy.server.empty() && holds_in(policy, mode) && glob_fits(glob_for(policy.tool, "*"), name))
      verdict.take(policy, true);
  }
  return verdict;
}

/// The glob that a policy lays over a server's tools, by their own names. Nothing if it is about others.
std::optional<std::string> glob_over(const Policy &policy, const std::string &server) {
  const std::string prefix = concat("mcp_", server, '_');
  if (!policy.server.empty())
    return policy.server == server || policy.server == "*" ? std::optional(glob_for(policy.tool, "*")) : std::nullopt;
  if (policy.tool == "*" || policy.tool == "mcp_*") return "*";
  return policy.tool.starts_with(prefix) ? std::optional(glob_for(policy.tool.substr(prefix.size()), "*"))
                                         : std::nullopt;
}

Asks asks_for_connector(const GeminiCli &gemini, const ConnectorDefinition &connector, const std::string &mode) {
  std::vector<Policy> policies = gemini.policies;
  const auto listed = gemini.all_of("mcp.allowed");
  const int priority = connector.other_keys["trust"].is_true()        ? 4200
                       : std::ranges::count(listed, connector.id) > 0 ? 4100
                                                                      : 0;
  if (priority > 0)
    policies.insert(std::ranges::upper_bound(policies, priority, {}, &Policy::priority),
                    {.tool = "*", .server = connector.id, .decision = "allow"});
  Verdict verdict{coding::usual_asks(GeminiCli::facts(), mode, "connector")};
  for (const Policy &policy : policies) {
    if (const auto glob = glob_over(policy, connector.id); glob && holds_in(policy, mode))
      verdict.take(policy, glob == "*");
  }
  return verdict.asks;
}

Sandbox sandbox_of(const GeminiCli &gemini, Known<Permissions> &known) {
  const std::string by_variable = ascii_lower(gemini.variable("GEMINI_SANDBOX"));
  const JsonView setting = gemini["tools.sandbox"];
  std::string kind = setting.is_true() || setting["enabled"].is_true() ? std::string(setting["command"].text_or("true"))
                                                                       : setting.string();
  if (!by_variable.empty()) kind = by_variable;
  if (is_one_of(kind, {"", "0", "false"})) {
    if (!gemini["security.toolSandboxing"].is_true()) return {};
    kind = "bwrap";
  }
  const auto has = [](std::string_view program) {
    return find_program(program, environment_variable("PATH")).has_value();
  };
  const bool takes_any = is_one_of(kind, {"1", "true"});
  // On a Mac it takes sandbox-exec, which is always there, in place of bwrap too.
  const bool is_built_in = system::is_mac() && (takes_any || is_one_of(kind, {"bwrap", "sandbox-exec"}));
  if (!is_built_in && (takes_any ? !has("docker") && !has("podman") : !has(kind))) {
    known.lacks({"The sandbox is switched on, and the program that it needs is missing."},
                Problem("Gemini CLI's sandbox needs ", takes_any ? "docker or podman" : kind,
                        Remedy("install it, or switch the sandbox off"), MayPass()));
  }
  if (const size_t count =
          gemini.all_of("tools.sandboxAllowedPaths").size() + gemini.all_of("context.includeDirectories").size();
      count > 0)
    known.gaps.push_back(
        {.reason = "The sandbox also lets commands reach places outside the project.", .count = count});
  // A container has the network, unless a proxy of the user's own limits it.
  return {Sandbox::Writes::project, kind != "bwrap" || gemini["tools.sandboxNetworkAccess"].is_true()};
}

std::vector<Hook> hooks_of(const GeminiCli &gemini) {
  std::vector<Hook> hooks;
  if (!gemini.is_trusted || gemini["hooksConfig.enabled"].is_false()) return hooks;
  const auto disabled = gemini.all_of("hooksConfig.disabled");
  const auto add = [&](const SettingsFile &file) {
    coding::for_each_hook(file.values["hooks"], file.path,
                          [&](Hook hook, JsonView handler, const std::string & /*positions*/) {
                            if (std::ranges::count(disabled, handler["name"].text_or(hook.command)) == 0)
                              hooks.push_back(std::move(hook));
                          });
  };
  std::ranges::for_each(gemini.settings, add);
  for (const Extension &extension : gemini.extensions) {
    if (extension.hooks) add(*extension.hooks);
  }
  return hooks;
}

PermissionRule rule_for(const Policy &policy) {
  return {policy.decision,
          concat(policy.server, policy.server.empty() ? "" : ": ", policy.tool,
                 policy.condition.empty() ? "" : " with ", policy.condition, policy.modes.empty() ? "" : " in ",
                 join(policy.modes, ", "), " (priority ", policy.priority, ')'),
          policy.origin};
}

}  // namespace

std::string GeminiCli::mode() const {
  const std::string_view stated = (*this)["general.defaultApprovalMode"].text();
  const bool has_plan = !(*this)["general.plan.enabled"].is_false();
  return is_trusted && (stated == "auto_edit" || (stated == "plan" && has_plan)) ? std::string(stated) : "default";
}

Known<std::vector<BuiltInTool>> GeminiCli::tools() const {
  const std::string current = mode();
  const ModelChoice choice = model().value.value_or(ModelChoice());
  auto offered = coding::tools_in(
      facts(),
      coding::those_that_hold({
          {"planning", current == "plan"},
          {"may_plan", !(*this)["general.plan.enabled"].is_false()},
          {"tracker", (*this)["experimental.taskTracker"].is_true()},
          {"topics", !(*this)["general.topicUpdateNarration"].is_false()},
          {"todos", choice.entries.at(0).model.starts_with("gemini-2") && !(*this)["useWriteTodos"].is_false()},
      }));
  for (BuiltInTool &tool : offered) tool.is_on = !verdict_on_tool(*this, tool.name, current).is_denied;
  return {std::move(offered)};
}

void GeminiCli::hide_denied_tools(ConnectorDefinition &connector) const {
  const std::string current = mode();
  ToolFilter &by_policy = connector.filter.conditions.emplace_back();
  by_policy.hides_unless_read_only = current == "plan";
  for (const Policy &policy : policies) {
    const auto glob = glob_over(policy, connector.id);
    // A denial of only some arguments hides nothing.
    if (glob && holds_in(policy, current) && (policy.decision != "deny" || policy.condition.empty()))
      by_policy.rules.push_back({*glob, policy.decision != "deny"});
  }
}

Known<Permissions> GeminiCli::permissions() const {
  Known<Permissions> known;
  Permissions found{.mode = mode(), .sandbox = sandbox_of(*this, known), .hooks = hooks_of(*this)};
  for (const Policy &policy : policies) {
    if (!policy.origin.file.empty()) found.rules.push_back(rule_for(policy));
  }
  auto &asks = found.asks.emplace();
  for (const BuiltInTool &tool : tools().value.value_or(std::vector<BuiltInTool>())) {
    if (tool.is_on) asks[tool.name] = verdict_on_tool(*this, tool.name, found.mode).asks;
  }
  for (const ConnectorDefinition &connector : connectors().value.value_or(std::vector<ConnectorDefinition>())) {
    if (connector.enabled) asks["connector:" + connector.id] = asks_for_connector(*this, connector, found.mode);
  }
  known.value = std::move(found);
  return known;
}

}  // namespace cowork::gemini_cli
