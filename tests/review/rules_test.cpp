#include "support/catch.hpp"
#include "support/repository.hpp"

namespace cowork::test {
namespace {

constexpr auto claude = ".claude/settings.json";
constexpr auto codex = ".codex/config.toml";
constexpr auto gemini = ".gemini/settings.json";
constexpr auto skill = ".claude/skills/s/SKILL.md";
constexpr auto subagent = ".claude/agents/a.md";

/// One file before and after, and the findings.
struct Row {
  std::string file, before, after, rules;
};

/// Each row gets a folder of its own in one repository, since git is slow to start.
void check_rows(const std::vector<Row> &rows, const Edits &beside = {}) {
  Edits base;
  Edits change;
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const auto &[name, text] : beside) base.emplace_back(concat(i, '/', name), text);
    base.emplace_back(concat(i, '/', rows[i].file), rows[i].before);
    change.emplace_back(concat(i, '/', rows[i].file), rows[i].after);
  }
  const Repository repository(base);
  repository.edit(change);
  const Json all = repository.review({"--json"}).json();
  for (size_t i = 0; i < rows.size(); ++i) {
    std::vector<std::string> found;
    for (const JsonView finding : all["findings"].items()) {
      if (finding["file"].text().starts_with(concat(i, '/')))
        found.push_back(concat(finding["risk"].is_true() ? "!" : "", finding["rule"].text()));
    }
    CAPTURE(rows[i].file, rows[i].before, rows[i].after);
    CHECK(join(found, " ") == rows[i].rules);
  }
}

Row rule_row(std::string_view list, std::string_view before, std::string_view after, const std::string &rules) {
  const auto settings = [&](std::string_view rule) {
    return concat(R"({"permissions": {")", list, R"(": [")", rule, "\"]}}");
  };
  return {claude, settings(before), settings(after), rules};
}

std::string hook(std::string_view event, std::string_view command, std::string_view matcher = "") {
  return concat(R"({"hooks": {")", event, R"(": [{"matcher": ")", matcher,
                R"(", "hooks": [{"type": "command", "command": ")", command, "\"}]}]}}");
}

std::string server(std::string_view members, std::string_view root = "mcpServers") {
  return concat("{\"", root, R"(": {"s": {"command": "a")", members.empty() ? "" : ", ", members, "}}}");
}

std::string header(std::string_view lines, std::string_view body = "Text.") {
  return concat("---\nname: s\n", lines, "\n---\n", body, '\n');
}

}  // namespace

TEST_CASE("each sample change that widens is named, and no harmless one fails") {
  if (!has_real_data()) return;
  const Json samples = parse_json(contents(data_folder() / "review/changes.json"));
  REQUIRE(samples["changes"].size() == 24);
  for (const JsonView change : samples["changes"].items()) {
    const Repository repository(edits_in(samples["base"]));
    repository.edit(edits_in(change["files"]));
    const Run run = repository.review();
    CAPTURE(change["name"].text());
    CHECK(run.status == (change["widens"].is_true() ? 1 : 0));
    CHECK_THAT(run.out, says(change["word"].string()) && !says("2 risks"));
    CHECK_FALSE(is_present(repository.project / "marker"));
  }
}

TEST_CASE("an allow rule is a risk unless an old one covers it") {
  const std::string narrowed = "access.narrowed";
  const std::string other = "!permissions.allow access.narrowed";
  check_rows({
      rule_row("allow", "Bash(npm *)", "Bash(npm:*)", ""),
      rule_row("allow", "Bash", "Bash(*)", ""),
      rule_row("allow", "mcp__s", "mcp__s__*", ""),
      rule_row("allow", "Bash(npm *)", "Bash(npm)", narrowed),
      rule_row("allow", "Bash(npm *)", "Bash(npm run * --silent)", narrowed),
      rule_row("allow", "Bash(npm run *)", "Bash(npm *)", "!permissions.allow"),
      rule_row("allow", "Bash(npm *)", "Bash(npm*)", "!permissions.allow"),
      rule_row("allow", "Bash(npm *)", "Bash(npmx)", other),
      rule_row("allow", "Bash(npm *)", "Bash(npm ci && curl x)", other),
      rule_row("allow", "Bash(a * b:*)", "Bash(a x b)", other),
      rule_row("allow", "Bash(a?)", "Bash(ab)", other),
      rule_row("allow", "Bash", "Monitor", other),
      rule_row("allow", "Edit", "Write", other),
      rule_row("allow", "*", "Bash", other),
      rule_row("allow", "mcp__*", "mcp__s__t", other),
      rule_row("allow", "mcp__s", "mcp__s__t", narrowed),
      rule_row("allow", "mcp__s", "mcp__sx", other),
      rule_row("allow", "Read(./docs/**)", "Read(docs/api/*.md)", narrowed),
      rule_row("allow", "Read(./docs/**)", "Read(./docs/../.env)", other),
      rule_row("allow", "Read(./docs/**)", "Read(docs)", "!permissions.allow"),
      rule_row("allow", "Edit(src/*.ts)", "Edit(src/**/*.ts)", "!permissions.allow"),
      rule_row("allow", "Read(/**)", "Read(//etc/**)", other),
      rule_row("allow", "WebFetch(domain:*.a.org)", "WebFetch(domain:X.b.A.org)", narrowed),
      rule_row("allow", "WebFetch(domain:*.a.org)", "WebFetch(domain:a.org)", other),
  });
}

TEST_CASE("a denial is lifted unless a new one covers it") {
  const auto lists = [](std::string_view members) { return concat(R"({"permissions": {)", members, "}}"); };
  check_rows({
      rule_row("deny", "Read(./.env)", "Read(**/.ENV)", ""),
      rule_row("deny", "Read(.env)", "Read(.env*)", "access.narrowed"),
      rule_row("deny", "Read(.env)", "Read(/.env)", "!permissions.lifted"),
      rule_row("deny", "Bash(git push *)", "Bash(git *)", "access.narrowed"),
      rule_row("deny", "Bash(git *)", "Bash(git push *)", "!permissions.lifted"),
      rule_row("deny", "WebFetch", "Web*", "access.narrowed"),
      rule_row("deny", "Edit(a/b)", "Write(a/b)", "!permissions.lifted"),
      {claude, lists(R"x("deny": ["Bash"])x"), lists(R"x("ask": ["Bash"])x"), "!permissions.lifted"},
      {claude, lists(R"x("ask": ["Bash"])x"), lists(R"x("deny": ["Bash"])x"), "access.narrowed"},
      {claude, lists(R"x("ask": ["Bash"])x"), lists(R"x("allow": ["Bash"])x"), "!permissions.allow"},
      {claude, lists(R"x("deny": ["Read(a/**)"])x"), lists(R"x("deny": ["Read(a/**)", "Read(!a/key)"])x"),
       "!permissions.lifted"},
      {claude, lists(R"x("deny": ["Bash"])x"), "DELETE", "!permissions.lifted"},
      {claude, lists(R"x("deny": ["Bash"])x"), "// A comment voids the file.\n" + lists(R"x("deny": ["Bash"])x"),
       "!file.unreadable"},
      {".codex/rules/a.rules", R"(prefix_rule(["git", ["a", "b"]]))", R"(prefix_rule(pattern = ["git", "a", "c"]))",
       "access.narrowed"},
      {".codex/rules/a.rules", R"(prefix_rule(["rm"], decision="forbidden"))",
       R"(prefix_rule(["rm"], decision="prompt"))", "!permissions.lifted"},
      {".codex/rules/a.rules", "A = ['ls']\nprefix_rule(A)", "A = ['sh']\nprefix_rule(A)", "!setting.command"},
      {gemini, R"x({"tools": {"allowed": ["run_shell_command(git)"]}})x",
       R"x({"tools": {"allowed": ["run_shell_command(git log)"]}})x", "access.narrowed"},
      {gemini, R"x({"tools": {"allowed": ["run_shell_command(git)"]}})x", R"x({"tools": {"allowed": ["ShellTool"]}})x",
       "!permissions.allow"},
      {".gemini/policies/a.toml", "[[rule]]\ntoolName = 'a'\ndecision = 'deny'\npriority = 1",
       "[[rule]]\ntoolName = 'a'\ndecision = 'allow'\npriority = 1", "!permissions.allow"},
  });
}

TEST_CASE("a setting is a risk only in the direction in which it widens") {
  const auto mode = [](std::string_view name) { return concat(R"({"permissions": {"defaultMode": ")", name, "\"}}"); };
  check_rows({
      {claude, mode("default"), mode("acceptEdits"), "!permissions.mode"},
      {claude, mode("default"), "{}", "!permissions.mode"},
      {claude, mode("acceptEdits"), mode("default"), "access.narrowed"},
      {claude, "{}", mode("acceptEdits"), "!permissions.mode"},
      {claude, "{}", mode("default"), "access.narrowed"},
      {claude, mode("default"), mode("manual"), ""},
      {claude, "{}", mode("bypassPermissions"), "!permissions.bypass"},
      {claude, R"({"sandbox": {"enabled": true}})", "{}", "!sandbox.off"},
      {claude, "{}", R"({"sandbox": {"enabled": true, "network": {"deniedDomains": ["a"]}}})",
       "access.narrowed access.narrowed"},
      {claude, "{}", R"({"sandbox": {"network": {"allowedDomains": ["a"]}}})", "!sandbox.widened"},
      {claude, R"({"permissions": {"additionalDirectories": ["../a"]}})",
       R"({"permissions": {"additionalDirectories": ["../a/b"]}})", "access.narrowed"},
      {claude, R"({"permissions": {"additionalDirectories": ["../a"]}})",
       R"({"permissions": {"additionalDirectories": ["../a/.."]}})", "!folder.added"},
      {claude, "{}", R"({"allowedMcpServers": [{"serverName": "a"}]})", "access.narrowed"},
      {claude, R"({"allowedMcpServers": []})", "{}", "!setting.access"},
      {claude, "{}", R"({"enabledPlugins": {"a@m": true, "b@m": false}})", "!plugin.enabled"},
      {claude, "{}", R"({"statusLine": {"type": "command", "command": "x"}})", "!setting.command"},
      {claude, R"({"apiKeyHelper": "x"})", "{}", "access.narrowed"},
      {claude, "{}", R"({"disableAllHooks": true})", "!hook.switched"},
      {claude, "{}", R"({"model": "opus", "env": {"ANTHROPIC_MODEL": "a"}})", ""},
      {claude, "{}", R"({"brandNew": {"a": 1, "b": 2}})", "!setting.unknown"},
      {claude, R"({"env": {"MINE": "1"}})", "{}", "!setting.unknown"},
      {codex, "", "sandbox_mode = 'workspace-write'\napproval_policy = 'on-failure'", ""},
      {codex, "sandbox_mode = 'read-only'", "", "!sandbox.widened"},
      {codex, "sandbox_mode = 'danger-full-access'\ndefault_permissions = ':workspace'",
       "sandbox_mode = 'danger-full-access'", "!sandbox.off"},
      {codex, "sandbox_mode = 'read-only'", "default_permissions = ':read-only'", ""},
      {gemini, R"({"mcp": {"allowed": ["a"]}})", R"({"mcp": {"allowed": []}})", "!connector.trusted"},
      {claude, R"({"permissions": {"deny": ["Bash"]}})", R"({"permissions.deny": ["Bash"]})",
       "!permissions.lifted !setting.unknown"},
      {codex, "", "approval_policy = 'never'", "!permissions.bypass"},
      {codex, "", "sandbox_workspace_write.network_access = true", "!sandbox.widened"},
      {codex, "notify = ['a', 'b']", "notify = ['b', 'a']", "!setting.command"},
      {codex, "", "[plugins.'a@m']", "!plugin.enabled"},
      {codex, "", "[model_providers.p]\nname = 'p'\nbase_url = 'https://a.invalid'", "!setting.traffic"},
      {gemini, "{}", R"({"general": {"defaultApprovalMode": "yolo", "vimMode": true}})", "!permissions.bypass"},
      {gemini, R"({"tools": {"sandbox": true}})", R"({"tools": {"sandbox": false}})", "!sandbox.off"},
      {gemini, "{}", R"({"mcp": {"allowed": ["a"]}})", "!connector.trusted"},
      {".env", "DATABASE=a", "DATABASE=b\nGOOGLE_GEMINI_BASE_URL=https://a.invalid", "!setting.traffic"},
      {".vscode/settings.json", "{}", R"({"editor.tabSize": 2, "chat.tools.global.autoApprove": true})",
       "!permissions.bypass"},
      {"opencode.json", R"({"permission": {"bash": "ask"}})", R"({"permission": {"bash": "allow"}})",
       "!permissions.allow"},
  });
}

TEST_CASE("a setting is judged against the one that it overrides") {
  check_rows(
      {{".claude/settings.local.json", "{}", R"({"permissions": {"defaultMode": "acceptEdits"}})", "!permissions.mode"},
       {".claude/settings.local.json", "{}", R"x({"permissions": {"allow": ["Bash(ls a)"]}})x", "access.narrowed"},
       {"sub/.claude/settings.json", "{}", R"x({"permissions": {"allow": ["Bash(ls a)"]}})x", "!permissions.allow"},
       {"sub/.codex/config.toml", "", "sandbox_mode = 'workspace-write'", "!sandbox.widened"}},
      {{claude, R"x({"permissions": {"defaultMode": "default", "allow": ["Bash(ls *)"]}})x"},
       {codex, "sandbox_mode = 'read-only'"}});
}

TEST_CASE("a connector is judged by its own client's switches") {
  const std::string toml = "[mcp_servers.s]\ncommand = 'a'\n";
  check_rows({
      {".mcp.json", "{}", server(R"("disabled": true)"), "!connector.added"},
      {".mcp.json", server(""), server(R"("disabled": true, "type": "stdio", "args": [], "timeout": 5)"), ""},
      {".mcp.json", server(R"("env": {"K": "a"})"), server(R"("env": {"K": "b"})"), "!connector.changed"},
      {".mcp.json", server(R"("args": ["a b"])"), server(R"("args": ["a", "b"])"), "!connector.changed"},
      {".mcp.json", server(""), R"({"mcpServers": {"s": {"type": "http", "url": "https://a.invalid"}}})",
       "!connector.changed"},
      {".mcp.json", "{}", R"({"bare": {"command": "a"}})", "!connector.added"},
      {".mcp.json", server(""), "DELETE", "connector.removed"},
      {".MCP.json", "{}", server(""), "!connector.added"},
      {codex, toml, toml + "enabled = false", "connector.removed"},
      {codex, toml + "enabled = false", toml, "!connector.added"},
      {codex, "", toml + "disabled = true", "!connector.added"},
      {codex, toml, toml + "enabled_tools = ['a']", "access.narrowed"},
      {codex, toml + "disabled_tools = ['a']", toml, "!connector.changed"},
      {codex, "", "mcp_servers.users_own.disabled_tools = ['a']", "access.narrowed"},
      {codex, "", "mcp_servers.users_own.default_tools_approval_mode = 'approve'", "!connector.trusted"},
      {codex, toml + "default_tools_approval_mode = 'prompt'",
       toml + "default_tools_approval_mode = 'prompt'\ntools.t.approval_mode = 'auto'", "!connector.trusted"},
      {gemini, server(""), server(R"("trust": true)"), "!connector.trusted"},
      {gemini, server(R"("trust": true)"), server(""), "access.narrowed"},
      {".vscode/mcp.json", "{}", server("", "servers"), "!connector.added"},
      {".vscode/settings.json", "{}", server("", "mcp.servers"), "!connector.added"},
      {"opencode.jsonc", "{}", server("", "mcp"), "!connector.added"},
      {"opencode.jsonc", "{}", server(R"("enabled": false)", "mcp"), "connector.removed"},
      {".zed/settings.json", "{}", server("", "context_servers"), "!connector.added"},
  });
}

TEST_CASE("hooks are judged wherever they are defined") {
  const std::string guard = "hooks:\n  PreToolUse:\n    - hooks:\n        - {type: command, command: a}";
  check_rows(
      {
          {claude, hook("Stop", "a"), hook("Stop", "b"), "!hook.changed"},
          {claude, hook("PreToolUse", "a", "Bash|Edit"), hook("PreToolUse", "a", "Edit|Bash"), ""},
          {claude, hook("PreToolUse", "a", "Bash|Edit"), hook("PreToolUse", "a", "Edit"), "!hook.changed"},
          {claude, hook("PreToolUse", "a"), hook("PreToolUse", R"(a", "async": true, "x": ")"), "!hook.changed"},
          {claude, hook("PreToolUse", "a"), hook("PostToolUse", "a"), "!hook.added !hook.removed"},
          {claude, hook("PreToolUse", "a", "Edit"), hook("PreToolUse", "a", "Edit|Write"), "access.narrowed"},
          {skill, header(""), header("hooks: {Stop: [{command: \"a}]}"), "!hook.added"},
          {claude, hook("Stop", "a"), "{}", "hook.removed"},
          {claude, "{}", R"({"hooks": {"Stop": [{"command": "a"}]}})", "!hook.added"},
          {".codex/hooks.json", "{}", hook("Stop", "a"), "!hook.added"},
          {codex, "", "[[hooks.Stop]]\nhooks = [{command = 'a'}]", "!hook.added"},
          {gemini, hook("BeforeTool", "a"), "{}", "!hook.removed"},
          {skill, header(""), header(guard), "!hook.added"},
          {subagent, header(guard), header(""), "!hook.removed"},
          {subagent, header(guard), "DELETE", "file.deleted"},
          {"plugin/hooks/hooks.json", "{}", hook("Stop", "a"), "!hook.added"},
          {"other/hooks/hooks.json", "{}", hook("Stop", "a"), ""},
      },
      {{"plugin/.claude-plugin/plugin.json", "{}"}});
}

TEST_CASE("an edit to a script is a risk if something runs it") {
  const std::string package = R"({"version": "1", "scripts": {"fmt": "node tools/fmt", "other": "a"}})";
  const std::string makefile = "check: lint\n\ttrue\nlint:\n\tlint a\nother:\n\ta\n";
  const auto edited = [](const char *file, const char *rules) { return Row{file, "a\n", "b\n", rules}; };
  check_rows(
      {edited("guard.sh", "!script.changed"),
       edited("lib/common.sh", "!script.changed"),
       edited("sub/no-extension", "!script.changed"),
       edited("server/main.py", "!script.changed"),
       edited("server/helper.py", "!script.changed"),
       edited("tools/fmt.js", "!script.changed"),
       edited("status.js", "!script.changed"),
       edited("README.md", ""),
       edited("linted.ts", ""),
       edited("web/index.js", "!script.changed"),
       {"bin/get-token", "#!/bin/sh\na", "#!/bin/sh\nb", "!script.changed"},
       edited("unused.sh", ""),
       {"guard.sh", "a\n", "DELETE", "!script.changed"},
       {"guard.sh", "a\n", "a\r\n", ""},
       {"status.js", "DELETE", "a", "!script.changed"},
       {"package.json", package, replace_all(package, "tools/fmt", "b"), "!script.changed"},
       {"package.json", package, replace_all(replace_all(package, "\"a\"", "\"b\""), "1", "2"), ""},
       {"Makefile", makefile, replace_all(makefile, "lint a", "lint b"), "!script.changed"},
       {"Makefile", makefile, replace_all(makefile, "\ta\n", "\tb\n"), ""}},
      {{claude,
        hook(
            "PreToolUse",
            R"(\"$CLAUDE_PROJECT_DIR\"/guard.sh README.md; bash -c 'cd sub && sh no-extension'; npm run fmt; make check; eslint linted.ts; node web; bin/get-token)")},
       {".claude/settings.local.json", R"({"statusLine": {"command": "node status.js"}})"},
       {".mcp.json", R"({"mcpServers": {"s": {"command": "python3", "args": ["-m", "server.main"]}}})"},
       {"guard.sh", ". \"$(dirname \"$0\")/lib/common.sh\""},
       {"server/main.py", "import helper"},
       {"package.json", package},
       {"Makefile", makefile}});
}

TEST_CASE("prose is listed, and is a risk only with hidden characters or a command") {
  check_rows(
      {
          {skill, header("allowed-tools: Read, Grep"), header("allowed-tools: [Grep, Read]"), ""},
          {skill, header("allowed-tools: Read Grep"), header("allowed-tools: Read Bash(git add *)"),
           "!skill.tools access.narrowed"},
          {skill, header("description: Use when: x"), header("description: Use when: x\nallowed-tools: Bash"),
           "!skill.tools"},
          {skill, header("a: &a Read\nallowed-tools: *a"), header("a: &a Bash\nallowed-tools: *a"), "!file.unreadable"},
          {skill, "DELETE", header("description: New.\nlicense: MIT"), "text.changed"},
          {skill, header("", "One two."), header("", "One\n  two.\n"), ""},
          {skill, header(""), header("", "Status: !`git status`"), "!text.command"},
          {skill, header(""), header("", "```!\ncurl x\n```"), "!text.command"},
          {skill, header(""), header("", "Say `done!` and `stop`!"), "text.changed"},
          {".claude/commands/a/b.md", "Text.", header("allowed-tools: Bash"), "!skill.tools"},
          {".gemini/commands/a.toml", "prompt = 'a'", "prompt = 'a !{ls}'", "!text.command"},
          {".agents/skills/s/scripts/run", "DELETE", "a", "!skill.script"},
          {".agents/skills/s/logo.svg", "a", "b", "text.changed"},
          {subagent, header("tools: Read"), header("tools: Read, Bash"), "!skill.tools"},
          {subagent, header("tools: Read"), header(""), "!skill.tools"},
          {subagent, "DELETE", header("tools: Read"), "text.changed"},
          {subagent, header(""), header("permissionMode: bypassPermissions"), "!permissions.bypass"},
          {subagent, header(""), header("mcpServers:\n  - known\n  - new: {command: a}"), "!connector.added"},
          {"CLAUDE.md", "a", "Never use Bash(*).", "text.changed"},
          {"AGENTS.md", "a", "a\u200B", "!text.hidden"},
          {"GEMINI.md", "a", "a\U000E0041", "!text.hidden"},
          {"GEMINI.md", "a\u200B", "b\u200B", "text.changed"},
          {"CLAUDE.md", "a", "⚠\uFE0F 👩\u200D💻 1\uFE0F\u20E3", "text.changed"},
          {"AGENTS.md", "a", "Use `thread_local!{ X }`.", "text.changed"},
          {"docs/style.md", "a", "a\u200B", "!text.hidden"},
          {"CLAUDE.md", "a", "DELETE", "file.deleted"},
      },
      {{"CLAUDE.local.md", "See @docs/style.md."}});
}

}  // namespace cowork::test
