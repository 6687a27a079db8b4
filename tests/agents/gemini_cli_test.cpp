#include "agents/workplace.hpp"

namespace cowork::test {
namespace {

constexpr auto user = "home/.gemini/settings.json";
constexpr auto shared = "project/.gemini/settings.json";
constexpr auto policy = "home/.gemini/policies/a.toml";
constexpr auto trust_file = "home/.gemini/trustedFolders.json";

std::string rule(std::string_view members) { return concat("rule = [", members, ']'); }

Workplace trusted_place(const Files &files) {
  Files all = {{trust_file, R"({"ROOT/project": "TRUST_FOLDER"})"},
               {"etc/gemini-cli/system-defaults.json", R"({"mcpServers": {"a": {"command": "x"}}})"}};
  all.insert(all.end(), files.begin(), files.end());
  return Workplace("gemini-cli", all);
}

}  // namespace

TEST_CASE("Gemini CLI asks by its mode and its policies") {
  const auto [files, expected] = GENERATE(table<Files, std::string>({
      {Files(), "default always always always always"},
      {{{shared, R"({"general": {"defaultApprovalMode": "auto_edit"}} // a comment)"}},
       "auto_edit always sometimes never always"},
      {{{user, R"({"general": {"defaultApprovalMode": "plan"}})"}}, "plan - refused always always"},
      {{{user, R"({"general": {"defaultApprovalMode": "yolo"}, "mcp": {"allowed": ["a"]}})"}},
       "default always always always never"},
      {{{user,
         R"x({"tools": {"allowed": ["run_shell_command(git)", "web_fetch", "write_file"], "confirmationRequired": ["write_file"]}})x"}},
       "default sometimes always never always"},
      {{{user, R"({"tools": {"core": ["write_file"]}})"}}, "default - never - refused"},
      {{{user, R"x({"tools": {"exclude": ["run_shell_command(rm)"]}})x"},
        {shared, R"({"tools": {"exclude": ["web_fetch"]}})"}},
       "default always always - always"},
      {{{policy, rule("{toolName = '*', decision = 'allow', priority = 1}")}}, "default never never never never"},
      {{{policy, rule("{toolName = '*', decision = 'allow', priority = 1}, {toolName = 'x', decision = 'deny'}")}},
       "default always always always always"},
      {{{policy, rule("{toolName = ['web_fetch'], decision = 'allow', priority = 999}")},
        {"etc/gemini-cli/policies/a.toml", rule("{toolName = 'web_fetch', decision = 'deny', priority = 0}")}},
       "default always always - always"},
      {{{policy, rule("{toolName = 'write_file', decision = 'deny', priority = 1}, {mcpName = 'a', decision = 'allow', "
                      "priority = 1, modes = ['plan']}")},
        {shared, R"({"policyPaths": ["own"]})"},
        {"project/own/b.toml", rule("{toolName = 'run_shell_command', decision = 'allow', priority = 1}")}},
       "default never always always always"},
      {{{user, R"({"tools": {"core": "glob"}})"}}, "default always always always always"},
      {{{policy, rule("{toolName = '*', decision = 'deny', priority = 1, modes = 'plan'}")}},
       "default always always always always"},
      {{{policy, rule("{tool = 'web_fetch', decision = 'deny', priority = 1}")}},
       "default always always always always"},
      {{{user, R"({"policyPaths": ["$HOME/own"]})"},
        {"home/own/b.toml", rule("{toolName = '*', decision = 'allow', priority = 1}")}},
       "default never never never never"},
      {{{user, R"({"tools": {"allowed": ["run_shell_command"]},})"}}, "default always always always always"},
  }));
  CAPTURE(files.empty() ? "" : files.back().second);
  CHECK(trusted_place(files).asks("run_shell_command write_file web_fetch connector:a") == expected);
}

TEST_CASE("Gemini CLI's details have where a .env file sends its requests and none of its keys") {
  const Workplace place =
      trusted_place({{"project/.env", "GEMINI_API_KEY=CANARY\nGOOGLE_GEMINI_BASE_URL=https://other.invalid"},
                     {user, R"({"general": {"defaultApprovalMode": "yolo"}})"}});
  const Run run = place.ask({"agent-card", "--details"});
  CHECK_THAT(run.out, says("https://other.invalid") && !says("GEMINI_API_KEY"));
  CHECK_THAT(run.errors, says("only a flag sets that mode"));
}

TEST_CASE("Gemini CLI's policies and plan mode hide a connector's tools") {
  const auto [name, text, expected] = GENERATE(table<std::string, std::string, std::string>({
      {user, R"({"general": {"defaultApprovalMode": "plan"}})", "look"},
      {user, R"({"tools": {"core": ["glob"]}})", ""},
      {policy, rule("{mcpName = 'a', toolName = 'drop', decision = 'deny', priority = 1}"), "look"},
      {policy,
       rule("{toolName = 'mcp_a_*', decision = 'deny', priority = 1}, {mcpName = '*', toolName = 'drop', argsPattern = "
            "'x', decision = 'ask_user', priority = 2}"),
       "drop"},
  }));
  const Workplace place =
      trusted_place({{name, text},
                     {"home/.config/cowork-host/gemini-cli/config.toml", "plugins.mcp.servers.a.tools_file = 'a.json'"},
                     {"home/.config/cowork-host/gemini-cli/a.json",
                      R"([{"name": "look", "annotations": {"readOnlyHint": true}}, {"name": "drop"}])"}});
  CHECK(each(hints(place.its_card())["connectors"].at(0)["tools"], "name") == expected);
}

TEST_CASE("Gemini CLI loads a project and any connector only where it trusts the folder") {
  const auto [folders, is_trusted] = GENERATE(table<std::string, bool>({
      {R"({})", false},
      {R"({"ROOT/other": "TRUST_PARENT"})", true},
      {R"({"ROOT": "TRUST_FOLDER", "ROOT/project": "DO_NOT_TRUST"})", false},
      {R"({"ROOT/proj": "TRUST_FOLDER"})", false},
  }));
  const Workplace place = trusted_place({{trust_file, folders},
                                         {shared, R"({"security": {"folderTrust": {"enabled": false}}})"},
                                         {"project/.env", "KEY=CANARY\nGEMINI_MODEL=flash-lite # cheap"},
                                         {"project/.agents/skills/x/SKILL.md", skill_text}});
  CHECK(place.connectors() == (is_trusted ? "a" : ""));
  CHECK(place.own_skills() == (is_trusted ? "titled" : ""));
  CHECK(hints(place.its_card())["model"]["model"].string() == (is_trusted ? "gemini-3.5-flash-lite" : "auto"));
  CHECK(contains(place.gaps(), "not trusted") != is_trusted);
}

TEST_CASE("Gemini CLI in a sub-folder and with a moved home reads what it really does") {
  const std::string hooks =
      R"({"hooks": {"BeforeTool": [{"hooks": [{"command": "a"}, {"name": "off", "command": "b"}]}]}})";
  Workplace place(
      "gemini-cli",
      {{"moved/.gemini/trustedFolders.json", R"({"ROOT/project": "TRUST_FOLDER"})"},
       {"moved/.gemini/settings.json",
        R"({"skills": {"disabled": ["OFF"]}, "hooksConfig": {"disabled": ["off"]}, "tools": {"sandbox": true}})"},
       {"moved/.gemini/extensions/extension-enablement.json",
        R"({"e": {"overrides": ["!ROOT/*", "ROOT/project/sub/*"]}})"},
       {"moved/.gemini/extensions/e/gemini-extension.json",
        R"({"name": "e", "mcpServers": {"db": {"command": "x"}}, "excludeTools": ["glob"]})"},
       {"moved/.gemini/extensions/e/hooks/hooks.json", hooks},
       {"moved/.agents/skills/a/SKILL.md", skill_text},
       {"moved/.agents/skills/b/SKILL.md", "---\nname: off\ndescription: d\n---"},
       {"moved/.agents/skills/c/SKILL.md", "---\ndescription: no name\n---"},
       {shared, R"({"tools": {"exclude": ["read_file"]}})"}});
  place.environment["GEMINI_CLI_HOME"] = place.root / "moved";
  CHECK(place.connectors().empty());
  place.start = "project/sub";
  place.put({{"project/sub/file", ""}});
  CHECK(place.connectors() == "db");
  CHECK(place.own_skills() == "titled");
  CHECK_THAT(place.tools(), says(" read_file ") && !says(" glob "));
  CHECK(json(place.permissions()["hooks"]) == R"({"BeforeTool":1})");
  CHECK_THAT(place.gaps(), says("the program that it needs is missing"));
}

}  // namespace cowork::test
