#include <cctype>

#include "../coding/hooks.hpp"
#include "codex.hpp"

namespace cowork::codex {
namespace {

using Writes = Sandbox::Writes;
constexpr auto sandbox_modes = std::to_array<std::string_view>({"read-only", "workspace-write", "danger-full-access"});
constexpr auto built_in_profiles = std::to_array<std::string_view>({":read-only", ":workspace", ":danger-full-access"});

/// What the config asks for, before the administrator's limits.
struct Wish {
  std::string_view mode;
  std::optional<bool> network;
  size_t other_places = 0;
};

Wish wish_of_profile(const Codex &codex, std::string_view name) {
  Json profiles = Json::object();
  for (const SettingsFile &file : codex.settings) {
    if (file.values["permissions"].is_object()) profiles = merged(profiles, file.values["permissions"]);
  }
  Wish wish;
  for (size_t steps = 0; profiles[name].exists() && steps <= profiles.size();
       ++steps, name = profiles[name]["extends"].text()) {
    if (!wish.network) wish.network = profiles[name]["network"]["enabled"].boolean();
    wish.other_places += profiles[name]["filesystem"].size() + profiles[name]["workspace_roots"].size();
  }
  const auto *base = std::ranges::find(built_in_profiles, name);
  wish.mode = base != built_in_profiles.end() ? sandbox_modes.at(static_cast<size_t>(base - built_in_profiles.begin()))
                                              : sandbox_modes.at(wish.other_places > 0 ? 1 : 0);
  return wish;
}

Sandbox sandbox_of(const Codex &codex, std::vector<Gap> &gaps) {
  const Wish by_mode = {codex.trust_level.empty() ? "read-only" : "workspace-write"};
  std::string_view mode = by_mode.mode;
  std::string_view profile;
  for (const SettingsFile &file : codex.settings) {
    if (!file.values["sandbox_mode"].exists() && !file.values["default_permissions"].exists()) continue;
    mode = file.values["sandbox_mode"].text();
    profile = file.values["default_permissions"].text();
  }
  Wish wish = profile.empty() ? Wish{mode} : wish_of_profile(codex, profile);
  const std::string allowed = codex.within_requirements("allowed_sandbox_modes", wish.mode);
  if (allowed != wish.mode) wish = {};
  if (profile.empty() && allowed == "workspace-write")
    wish = {{},
            codex["sandbox_workspace_write.network_access"].boolean(),
            codex["sandbox_workspace_write.writable_roots"].size()};
  // A mode that we do not know may be any.
  if (allowed != "read-only" && allowed != "workspace-write") return {};
  if (wish.other_places > 0)
    gaps.push_back({.reason = "The sandbox has rules for other places, so commands may write outside the project.",
                    .count = wish.other_places});
  return {allowed == "read-only" ? Writes::none : Writes::project, wish.network == true};
}

std::string mode_of(const Codex &codex) {
  const JsonView policy = codex["approval_policy"];
  std::string_view mode =
      policy.is_object() ? "granular" : policy.text_or(codex.trust_level == "untrusted" ? "untrusted" : "on-request");
  if (mode == "on-failure") mode = "on-request";
  return codex.within_requirements("allowed_approval_policies", mode);
}

std::string snake_case(std::string_view camel) {
  std::string snake;
  for (const char c : camel)
    snake += std::isupper(static_cast<unsigned char>(c)) != 0 && !snake.empty() ? std::string{'_', c} : std::string{c};
  return ascii_lower(snake);
}

std::vector<Hook> hooks_of(const Codex &codex, std::vector<Gap> &gaps) {
  std::vector<Hook> hooks;
  size_t unreviewed = 0;
  const auto add = [&](const SettingsFile &file) {
    const bool is_managed = file.scope == Scope::system || file.scope == Scope::defaults;
    if (const JsonView notify = file.values["notify"]; notify.size() > 0 && &notify.raw() == &codex["notify"].raw())
      hooks.push_back({"notify", "", coding::command_line(notify.strings()), {file.path, "/notify"}});
    if (codex["features.hooks"].is_false()) return;
    coding::for_each_hook(
        file.values["hooks"], file.path, [&](Hook hook, JsonView /*handler*/, const std::string &positions) {
          JsonView state;
          for (const SettingsFile &own : codex.settings) {
            const JsonView entry =
                own.values["hooks"]["state"][concat(file.path, ':', snake_case(hook.event), ':', positions)];
            if (entry.exists() && !own.is_the_projects()) state = entry;
          }
          if (!is_managed && state["enabled"].is_false()) return;
          hook.runs = is_managed || state["trusted_hash"].is_string();
          unreviewed += hook.runs ? 0U : 1U;
          hooks.push_back(std::move(hook));
        });
  };
  std::ranges::for_each(codex.settings, add);
  std::ranges::for_each(codex.hook_files, add);
  if (unreviewed > 0)
    gaps.push_back({.reason = "Some hooks await the user's review, and then run without asking.", .count = unreviewed});
  return hooks;
}

class Judge {
 public:
  Judge(const Codex &codex, const Permissions &permissions)
      : codex_(codex), writes_(permissions.sandbox.value_or(Sandbox()).writes) {
    const bool refuses_requests =
        permissions.mode == "granular" && codex["approval_policy.granular.sandbox_approval"].is_false();
    const std::string_view policy =
        is_one_of(permissions.mode, {"untrusted", "never"}) ? permissions.mode : std::string_view("on-request");
    const std::string_view sandbox = sandbox_modes.at(static_cast<size_t>(writes_));
    row_ = concat(policy, ' ', sandbox);
    own_row_ = refuses_requests ? concat("never ", sandbox) : row_;
  }

  [[nodiscard]] Asks tool(const std::string &name) const {
    const std::string_view kind = Codex::facts()["tools"][name]["kind"].text();
    const Asks usual = coding::usual_asks(Codex::facts(), own_row_, kind);
    const bool has_allow_rule = std::ranges::count(codex_.rules, "allow", &PermissionRule::decision) > 0;
    return reviewed(kind == "shell" && has_allow_rule ? std::max(usual, Asks::sometimes) : usual);
  }

  [[nodiscard]] Asks connector(const ConnectorDefinition &connector) const {
    const JsonView entry = connector.other_keys;
    if (entry["default_tools_approval_mode"].text() == "approve") return Asks::never;
    Asks asks = coding::usual_asks(Codex::facts(), row_, "connector");
    for (const JsonMember tool : entry["tools"].members()) {
      if (tool.value["approval_mode"].text() == "approve") asks = std::max(asks, Asks::sometimes);
    }
    return reviewed(asks);
  }

 private:
  /// A model may answer in the person's place.
  [[nodiscard]] Asks reviewed(Asks asks) const {
    return asks == Asks::always && codex_["approvals_reviewer"].text_or("user") != "user" ? Asks::sometimes : asks;
  }

  const Codex &codex_;
  Writes writes_;
  std::string row_, own_row_;  // for connectors, and for its own tools
};

}  // namespace

Known<Permissions> Codex::permissions() const {
  Known<Permissions> known;
  Permissions &found = known.value.emplace(Permissions{.mode = mode_of(*this),
                                                       .sandbox = sandbox_of(*this, known.gaps),
                                                       .hooks = hooks_of(*this, known.gaps),
                                                       .rules = rules});
  const auto allowing = static_cast<size_t>(std::ranges::count(rules, "allow", &PermissionRule::decision));
  if (allowing > 0 && found.sandbox->writes != Writes::anywhere)
    known.gaps.push_back(
        {.reason = "Commands that an allow rule covers run outside the sandbox, without asking.", .count = allowing});
  const Judge judge(*this, found);
  auto &asks = found.asks.emplace();
  for (const BuiltInTool &tool : tools().value.value_or(std::vector<BuiltInTool>()))
    asks[tool.name] = judge.tool(tool.name);
  for (const ConnectorDefinition &connector : connectors().value.value_or(std::vector<ConnectorDefinition>())) {
    if (connector.enabled) asks["connector:" + connector.id] = judge.connector(connector);
  }
  return known;
}

}  // namespace cowork::codex
