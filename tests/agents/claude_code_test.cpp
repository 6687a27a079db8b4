#include "agents/workplace.hpp"

namespace cowork::test {
namespace {

constexpr auto user = "home/.claude/settings.json";
constexpr auto shared = "project/.claude/settings.json";
constexpr auto local = "project/.claude/settings.local.json";
constexpr auto managed = "etc/claude-code/managed-settings.json";
constexpr auto state = "home/.claude.json";
const std::pair<std::string, std::string> trusted = {
    state, R"({"projects": {"ROOT/project": {"hasTrustDialogAccepted": true}}})"};

std::string with_permissions(std::string_view members, std::string_view more = "") {
  return concat(R"({"permissions": {)", members, '}', more, '}');
}
std::string in_mode(std::string_view mode, std::string_view members = "") {
  return with_permissions(concat(R"("defaultMode": ")", mode, '"', members.empty() ? "" : ", ", members));
}

}  // namespace

TEST_CASE("Claude Code asks by its mode and its rules") {
  const auto [files, expected] = GENERATE(table<Files, std::string>({
      {Files(), "auto sometimes never never sometimes sometimes"},
      {{{user, R"({"model": "claude-haiku-4-5-20251001"})"}}, "default always always always always always"},
      {{{user, with_permissions(R"("disableAutoMode": "disable")")}}, "default always always always always always"},
      {{{user, in_mode("bypassPermissions", R"("ask": ["Web*"])")}},
       "bypassPermissions never never never always never"},
      {{{user, in_mode("bypassPermissions")},
        {managed, with_permissions(R"("disableBypassPermissionsMode": "disable")")}},
       "default always always always always always"},
      {{{shared, in_mode("bypassPermissions")}}, "default always always always always always"},
      {{{user, in_mode("acceptEdits")}, {shared, in_mode("plan")}, {local, in_mode("auto")}},
       "acceptEdits sometimes never never always always"},
      {{{user, in_mode("plan", R"("allow": ["Edit"])")}}, "plan sometimes refused refused sometimes sometimes"},
      {{{user, in_mode("dontAsk", R"x("allow": ["Bash(git *)", "Edit"], "ask": ["WebFetch"])x")}},
       "dontAsk sometimes never refused refused refused"},
      {{{user, in_mode("manual", R"x("allow": ["Bash(*)", "Edit(**)", "Web*", "mcp__a__*"])x")}},
       "default never never never always never"},
      {{{user, in_mode("default", R"x("allow": ["Bash", "mcp__a__look", "mcp__*"], "ask": ["Bash(rm *)"])x")}},
       "default sometimes always always always sometimes"},
      {{{user, with_permissions(R"("allow": ["Bash"], "ask": ["mcp__*"])")}},
       "auto sometimes never never sometimes always"},
      {{{shared, in_mode("default", R"("allow": ["Bash"])")}}, "default always always always always always"},
      {{{shared, in_mode("default", R"("allow": ["Bash"])")}, trusted}, "default never always always always always"},
      {{{user, in_mode("default", R"("allow": ["Bash"])")}, {managed, R"({"allowManagedPermissionRulesOnly": true})"}},
       "default always always always always always"},
      {{{user, in_mode("default")},
        {"project/.claude/agents/x/a.md", "---\nname: a\ndescription: d\npermissionMode: acceptEdits\n---"}},
       "default always sometimes sometimes always always"},
  }));
  CAPTURE(files.empty() ? "" : files.front().second);
  const Workplace place("claude-code", files);
  place.put({{"project/.mcp.json", R"({"mcpServers": {"a": {SERVER}}})"}});
  CHECK(place.asks("Bash Edit Write WebFetch connector:a") == expected);
}

TEST_CASE("Claude Code's tools follow its denials and its model") {
  const auto [settings, present, absent] = GENERATE(table<std::string, std::string, std::string>({
      {with_permissions(R"x("deny": ["Bash(*)", "Task"])x"), "Glob", "Monitor"},
      {with_permissions(R"x("deny": ["Task", "bash", "Bash(rm *)"])x"), "Bash", "Agent"},
      {with_permissions(R"("deny": ["Edit"])"), "Write", "Edit"},
      {with_permissions(R"("deny": ["Bash"])", R"(, "model": 5)"), "Bash", "Glob"},
      {R"({"model": "claude-opus-4-6", "env": {"CLAUDE_CODE_DISABLE_CRON": 1}})", "TaskCreate", "CronCreate"},
      {R"({"agent": "reader"})", "Grep", "Bash"},
  }));
  CAPTURE(settings);
  const Workplace place(
      "claude-code",
      {{user, settings}, {"home/.claude/agents/r.md", "---\nname: reader\ndescription: d\ntools: Read, Grep\n---"}});
  CHECK_THAT(place.tools(), says(' ' + present + ' ') && !says(' ' + absent + ' '));
}

TEST_CASE("Claude Code's model follows its aliases and how the user pays") {
  const auto [files, variable, expected] = GENERATE(table<Files, std::string, std::string>({
      {Files(), "", "claude-opus-5-6 metered"},
      {{{managed, R"({"model": "opus"})"}}, "ANTHROPIC_MODEL=haiku[1m]", "claude-haiku-5-5 metered"},
      {{{user, R"({"model": "opusplan", "env": {"ANTHROPIC_DEFAULT_SONNET_MODEL": "claude-sonnet-4-6"}})"}},
       "ANTHROPIC_DEFAULT_SONNET_MODEL=x",
       "claude-sonnet-4-6 metered"},
      {Files(), "CLAUDE_CODE_OAUTH_TOKEN=CANARY", "claude-sonnet-5-6 unknown"},
      {{{"home/.claude/.credentials.json", "CANARY"}}, "", "claude-opus-5-6 unknown"},
      {{{"home/.claude/.credentials.json", "CANARY"}}, "ANTHROPIC_API_KEY=CANARY", "claude-opus-5-6 metered"},
      {{{state, R"({"customApiKeyResponses": {"rejected": ["CANARY"]}})"}},
       "ANTHROPIC_API_KEY=CANARY",
       "claude-opus-5-6 unknown"},
      {Files(), "ANTHROPIC_BASE_URL=https://api.anthropic.com.invalid", "claude-opus-5-6 unknown"},
  }));
  Workplace place("claude-code", files);
  if (!variable.empty()) place.environment.merge(parse_env_file(variable));
  const Json model = hints(place.its_card())["model"];
  CHECK(concat(model["model"].text(), ' ', model["class"].text()) == expected);
  CHECK_THAT(place.our_files(), !says("CANARY"));
}

TEST_CASE("Claude Code in a sub-folder and with a moved home reads what it really does") {
  Workplace place(
      "claude-code",
      {{"moved/.claude.json", R"({"mcpServers": {"own": {SERVER}, "off": {SERVER}}, "projects": {
                                     "ROOT/project": {"mcpServers": {"local": {SERVER}}, "disabledMcpServers": ["off"]}, "/other": {"mcpServers": {"other": {SERVER}}}}})"},
       {state, R"({"mcpServers": {"unmoved": {SERVER}}})"},
       {".mcp.json", R"({"mcpServers": {"above": {SERVER}}})"},
       {shared, with_permissions(R"("deny": ["Bash"])")},
       {local, with_permissions(R"("deny": ["Write"])")},
       {"moved/skills/mine/SKILL.md", "no header"},
       {"moved/skills/later/SKILL.md", "---\npaths: [src]\n---"},
       {"moved/skills/kit/.claude-plugin/plugin.json", R"({"name": "kit", "mcpServers": {"db": {SERVER}}})"},
       {"moved/skills/kit/commands/go.md", ""},
       {"project/.claude/skills/top/SKILL.md", skill_text},
       {"project/.claude/skills/group/deep/SKILL.md", skill_text},
       {"project/sub/.claude/commands/a/b.md", ""}});
  place.environment["CLAUDE_CONFIG_DIR"] = place.root / "moved";
  place.start = "project/sub";
  CHECK(place.connectors() == "local own above plugin:kit:db");
  CHECK(place.own_skills() == "a:b kit:go mine top");
  CHECK_THAT(place.tools(), says(" Bash ") && !says(" Write "));
  CHECK_THAT(place.ask({"agent-card"}).errors, says("does not read this when it starts in a sub-folder"));
}

TEST_CASE("Claude Code's sandbox is never stated without what escapes it") {
  const Workplace place(
      "claude-code",
      {{user,
        with_permissions(
            R"("defaultMode": "default", "ask": ["Bash"])",
            R"(, "sandbox": {"enabled": true, "autoAllowBashIfSandboxed": true, "excludedCommands": ["docker"]})")}});
  CHECK(json(place.permissions()["sandbox"]) == R"({"network":true,"writes":"anywhere"})");
  CHECK(place.asks("Bash") == "default always");
  CHECK_THAT(place.gaps(), says("a program that it needs is missing"));
  place.add_program("bwrap");
  place.add_program("socat");
  CHECK(json(place.permissions()["sandbox"]) == R"({"network":false,"writes":"project"})");
  CHECK(place.asks("Bash") == "default never");
  CHECK_THAT(
      place.ask({"agent-card", "--format", "text"}).out,
      says("Can run any command without asking, in a sandbox") && says("excluded from the sandbox") && says("see the"));
}

TEST_CASE("Claude Code's hooks add up unless they are switched off") {
  const std::string hook =
      R"({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "a"}, {"type": "http", "url": "b"}]}], "Bad": 1})";
  const Workplace place("claude-code", {{user, hook + '}'}, {shared, hook + '}'}, {managed, hook + '}'}});
  CHECK(json(place.permissions()["hooks"]) == R"({"Stop":6})");
  place.put({{local, R"({"disableAllHooks": true})"}});
  CHECK(json(place.permissions()["hooks"]) == R"({"Stop":2})");
}

TEST_CASE("what Claude Code ignores draws a warning that the table of agents points to") {
  const auto [settings, warning] = GENERATE(table<std::string, std::string>({
      {with_permissions(R"x("deny": ["Write(.env)"])x"), "write Edit(PATH)"},
      {with_permissions(R"("deny": ["bash"])"), "write Bash"},
      {with_permissions(R"("deny": ["Bash(rm *"])"), "end it with )"},
      {with_permissions(R"("allow": ["mcp__*"])"), "ignores the allow rule mcp__*"},
      {with_permissions(R"("deny": ["Bash"])", R"(, "sandbox": {"enabled": "true"})"), "ignores the whole file"},
      {R"({"hooks": {"pre_tool_use": [{"hooks": [{"command": "guard"}]}]}})", "write PreToolUse"},
  }));
  const Workplace place("claude-code", {{user, settings}});
  CHECK_THAT(place.ask({"agent-card"}).errors, says(warning));
  CHECK_THAT(place.ask({"doctor"}).out, says(warning));
  CHECK_THAT(place.tools(), says(" Bash "));
  CHECK(place.permissions()["hooks"].size() == 0);
  CHECK_THAT(place.run({"agents"}).errors, says("doctor --agent claude-code"));
}

TEST_CASE("what Claude Code may do besides its tools and hooks is a gap") {
  const auto [files, gap] = GENERATE(table<Files, std::string>({
      {{{user, R"({"statusLine": {"type": "command", "command": "x"}})"}}, "name a command that runs without asking"},
      {{{"project/.claude/agents/a.md",
         "---\nname: a\ndescription: d\nhooks:\n  Stop:\n  - hooks:\n    - command: x\n---"}},
       "Some subagents"},
      {{{user,
         "{\"language\": \"fran\xE7"
         "ais\"}"}},
       "could not be read"},
      {{{user, R"({"sandbox": {"enabled": true, "bwrapPath": "/absent", "socatPath": "/absent"}})"}},
       "it needs is missing"},
  }));
  CHECK_THAT(Workplace("claude-code", files).gaps(), says(gap));
}

TEST_CASE("Claude Code's state is read anew after each edit and a damaged one is a gap") {
  const Workplace place("claude-code");
  for (const std::string name : {"a", "b"}) {
    place.put({{state, concat("\xEF\xBB\xBF", R"({"history": "x", "mcpServers": {")", name,
                              R"(": {SERVER, "env": {"K": "CANARY"}}}, "last": 1})")}});
    CHECK(place.connectors() == name);
    CHECK(place.connectors() == name);
  }
  CHECK_THAT(place.our_files(), !says("CANARY"));
  place.put({{state, R"({"mcpServers": {)"}});
  CHECK_THAT(place.gaps(), says("could not be read"));
}

}  // namespace cowork::test
