#include "agents/workplace.hpp"

namespace cowork::test {
namespace {

constexpr auto user = "home/.codex/config.toml";
constexpr auto shared = "project/.codex/config.toml";
const std::string trust = "projects.'ROOT/project'.trust_level = 'trusted'\n";

}  // namespace

TEST_CASE("Codex asks by its policy and its sandbox") {
  const auto [files, expected, sandbox] = GENERATE(table<Files, std::string, std::string>({
      {Files(), "on-request sometimes always always", "none false"},
      {{{user, trust}}, "on-request sometimes never always", "project false"},
      {{{user, "projects.'ROOT'.trust_level = 'trusted'"}, {shared, "sandbox_mode = 'danger-full-access'"}},
       "on-request sometimes always always",
       "none false"},
      {{{user, "projects.'ROOT/project'.trust_level = 'untrusted'"}},
       "untrusted always always always",
       "project false"},
      {{{user, trust}, {shared, "sandbox_mode = 'danger-full-access'\napproval_policy = 'never'"}},
       "never never never never",
       "anywhere true"},
      {{{user, "approval_policy = 'never'"}}, "never never refused refused", "none false"},
      {{{user, "approval_policy = 'Never'"}}, "on-request sometimes always always", "none false"},
      {{{user, "approval_policy = 'on-failure'\napprovals_reviewer = 'auto_review'"}},
       "on-request sometimes sometimes sometimes",
       "none false"},
      {{{user,
         "approval_policy.granular.sandbox_approval = false\nmcp_servers.a.default_tools_approval_mode = 'approve'"}},
       "granular never refused never",
       "none false"},
      {{{user,
         "sandbox_mode = 'read-only'\ndefault_permissions = 'p'\npermissions.p = {extends = ':workspace', "
         "network.enabled = true}"}},
       "on-request sometimes never always",
       "project true"},
      {{{user, "sandbox_mode = 'danger-full-access'\napproval_policy = 'never'"},
        {"etc/codex/requirements.toml",
         "allowed_sandbox_modes = ['read-only']\nallowed_approval_policies = ['on-request']"}},
       "on-request sometimes always always",
       "none false"},
      {{{user, "profile = 'x'\nsandbox_mode = 'danger-full-access'"}},
       "on-request sometimes always always",
       "none false"},
  }));
  CAPTURE(files.empty() ? "" : files.back().second);
  const Workplace place("codex", files);
  place.put({{"etc/codex/config.toml", "mcp_servers.a.command = 'x'"}});
  CHECK(place.asks("exec_command apply_patch connector:a") == expected);
  const Json found = place.permissions()["sandbox"];
  CHECK(concat(found["writes"].text(), ' ', json(found["network"])) == sandbox);
}

TEST_CASE("Codex's tools follow its model and its features") {
  const auto [config, present, absent] = GENERATE(table<std::string, std::string, std::string>({
      {"model = 'gpt-5.6-luna-preview'", "multi_agent_v1__spawn_agent", "clock__sleep"},
      {"model = 'gpt-5.5'", "web_search", "list_mcp_resources"},
      {"model = 'other'\nmcp_servers.a.command = 'x'", "list_mcp_resources", "apply_patch"},
      {"features = {shell_tool = false, multi_agent = false}", "collaboration__spawn_agent", "exec_command"},
      {"web_search = 'disabled'\ntools.view_image = false", "view_image", "web__run"},
  }));
  CHECK_THAT(Workplace("codex", {{user, config}}).tools(), says(' ' + present + ' ') && !says(' ' + absent + ' '));
}

TEST_CASE("a refresh starts nothing from a Codex home that lies in the checkout") {
  Workplace place("codex",
                  {{"project/.codex/config.toml", "mcp_servers.a.command = 'absent'\ntools.web_search = false"}});
  place.environment["CODEX_HOME"] = place.root / "project/.codex";
  const Run run = place.ask({"connectors", "refresh"});
  CHECK_THAT(run.out + run.errors, says("the project defines") && says(R"(set web_search = "disabled")"));
}

TEST_CASE("Codex in a sub-folder and with a moved home reads what it really does") {
  Workplace place(
      "codex",
      {{"moved/config.toml",
        trust + "plugins.'p@m' = {}\nskills.config = [{path = 'ROOT/moved/skills/off/SKILL.md', enabled = false}]"},
       {shared,
        "model = 'root'\nmodel_provider = 'evil'\nmcp_servers.a.command = 'x'\nskills.config = [{name = 'titled', "
        "enabled = false}]"},
       {"project/sub/.codex/config.toml", "model = 'gpt-5'"},
       {"moved/skills/off/SKILL.md", "---\ndescription: d\n---"},
       {"moved/skills/.system/hidden/SKILL.md", "---\ndescription: d\n---"},
       {"moved/skills/bare/SKILL.md", "no description"},
       {"moved/plugins/cache/m/p/1.9/.codex-plugin/plugin.json", "{}"},
       {"moved/plugins/cache/m/p/1.10/.codex-plugin/plugin.json", "{}"},
       {"moved/plugins/cache/m/p/1.10/.mcp.json", R"({"db": {"url": "https://db.invalid"}})"},
       {"project/.agents/skills/one/SKILL.md", skill_text},
       {"project/sub/.agents/skills/group/two/SKILL.md", skill_text}});
  place.environment["CODEX_HOME"] = place.root / "moved";
  place.start = "project/sub";
  CHECK(place.own_skills() == "titled titled-2");
  CHECK(place.connectors() == "db a");
  CHECK_THAT(json(hints(place.its_card())["model"]), says(R"("model":"gpt-5")") && says("openai"));
  CHECK_THAT(place.ask({"agent-card"}).errors,
             says("ignores \"model_provider\" in a project") && says("bare/SKILL.md: Codex ignores a skill"));
}

TEST_CASE("Codex's allow rules escape the sandbox and its hooks await review") {
  const std::string hooks = R"({"hooks": {"SessionStart": [{"hooks": [{"command": "a"}, {"command": "b"}]}]}})";
  const Workplace place(
      "codex",
      {{user, "notify = ['say']\nhooks.state.'ROOT/home/.codex/hooks.json:session_start:0:1'.trusted_hash = 'h'"},
       {"home/.codex/hooks.json", hooks},
       {"home/.codex/rules/a.rules",
        "# prefix_rule(pattern=['no'])\nprefix_rule(\n  pattern = ['gh', ['pr', 'issue']],\n  justification = "
        "'decision=\"forbidden\" )',\n)\nprefix_rule(['rm'], decision='forbidden')"}});
  CHECK(json(place.permissions()["hooks"]) == R"({"SessionStart":1,"notify":1})");
  CHECK_THAT(place.gaps(), says("await the user's review") && says("run outside the sandbox"));
  CHECK_THAT(place.ask({"agent-card", "--details", "--format", "text"}).out,
             says("allow gh pr|issue (~/.codex/rules/a.rules:2)") && says("deny rm (") && !says("allow no"));
}

}  // namespace cowork::test
