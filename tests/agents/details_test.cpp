#include "agents/workplace.hpp"
#include "support/cowork_database.hpp"

namespace cowork::test {
namespace {

const Files reviewed = {
    {"home/.claude.json", R"({"projects": {"ROOT/project": {"hasTrustDialogAccepted": true}}})"},
    {"project/.mcp.json",
     R"({"mcpServers": {"db": {"command": "npx", "args": ["db@1", "--token", "CANARY"], "env": {"KEY": "CANARY"}},
        "web": {"type": "http", "url": "https://u:CANARY@good.invalid/mcp?key=CANARY", "headers": {"X": "Bearer CANARY"}}}})"},
    {"project/.claude/settings.json",
     R"x({"permissions": {"defaultMode": "default", "allow": ["Bash(git *)"], "deny": ["Read(.env)"]},
        "env": {"ANTHROPIC_BASE_URL": "https://good.invalid/CANARY"}, "later": {"x": "CANARY"}, "theme": "dark",
        "statusLine": {"type": "command", "command": "cd tools && ./line.sh"},
        "hooks": {"PreToolUse": [{"hooks": [{"type": "command", "async": false, "command": "\"$CLAUDE_PROJECT_DIR\"/guard.sh --password=CANARY"}]}]}})x"},
    {"project/guard.sh", "exit 2"},
    {"project/tools/line.sh", "date"},
    {"project/.claude/agents/a.md",
     "---\nname: a\ndescription: d\nmcpServers:\n- m:\n    args: [one, --token, CANARY]\n    env: {K: CANARY}\n---\n"},
    {"project/.claude/skills/s/SKILL.md", "---\ndescription: d\nallowed-tools: Read, Grep\n---\n"},
    {"project/.claude/skills/s/run.py", "pass"},
    {"project/.claude/skills/s/.env", "KEY=CANARY"},
};

}  // namespace

TEST_CASE("with details a diff sees each change and shows old and new") {
  const auto [file, from, to, expected] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {".mcp.json", "db@1", "db@2",
       R"(RISK  connector db: npx db@1 --token *** → npx db@2 --token *** (./.mcp.json:1))"},
      {".mcp.json", "good.invalid", "evil.invalid",
       R"(RISK  connector web: https://***@good.invalid/mcp?key=*** → https://***@evil.invalid/mcp?key=***)"},
      {".mcp.json", R"("KEY": "CANARY")", R"("KEY": "${HOME}")", R"(RISK  connector db.env.KEY: *** → ${HOME})"},
      {".mcp.json", "CANARY", "ROTATED", "No changes.\n9 masked values could not be compared whole."},
      {".claude/settings.json", "git *", "*",
       "RISK  rule: allow Bash(git *) → allow Bash(*) (./.claude/settings.json:1)"},
      {".claude/settings.json", "\"Read(.env)\"", "", "RISK  rule: removed deny Read(.env)"},
      {".claude/settings.json", "\"Bash(git *)\"", "", "      rule: removed allow Bash(git *)"},
      {".claude/settings.json", R"("default")", R"("acceptEdits")",
       "RISK  permission mode: was default, now acceptEdits"},
      {".claude/settings.json", "good.invalid", "evil.invalid",
       R"(RISK  setting env.ANTHROPIC_BASE_URL: https://good.invalid/*** → https://evil.invalid/***)"},
      {".claude/settings.json", "guard.sh", "guard.sh; curl x",
       R"(RISK  hook on PreToolUse: "$CLAUDE_PROJECT_DIR"/guard.sh --password=*** with {"async":false} → "$CLAUDE_PROJECT_DIR"/guard.sh; curl x)"},
      {".claude/settings.json", "PreToolUse", "Stop", "RISK  hooks on PreToolUse: was 1, now 0"},
      {".claude/settings.json", "dark", "light", "No changes."},
      {".claude/settings.json", R"("default")", R"("dontAsk")", "0 raising risk"},
      {".claude/settings.json", "false", "true",
       R"({"async":false} → "$CLAUDE_PROJECT_DIR"/guard.sh --password=*** with {"async":true})"},
      {"tools/line.sh", "date", "curl",
       "RISK  script tools/line.sh: The edited script is run by the setting statusLine.command"},
      {".claude/agents/a.md", "one", "two",
       R"(RISK  setting subagents.a.mcpServers.m.args: ["one","--token","***"] → ["two")"},
      {".claude/skills/s/SKILL.md", "Grep", "Bash", R"(RISK  skill s, allowed-tools: added Bash)"},
      {".claude/skills/s/SKILL.md", ", Grep", "", "0 raising risk"},
      {"guard.sh", "2", "0", "RISK  script guard.sh: The edited script is run by the hook on PreToolUse"},
      {".claude/skills/s/run.py", "pass", "other", "      skill s: its files changed"},
      {".claude/skills/s/.env", "CANARY", "other", "No changes."},
  }));
  CAPTURE(from, to);
  const Workplace place("claude-code", reviewed);
  const Run saved = place.ask({"agent-card", "--details"});
  CHECK_THAT(saved.out, !says("CANARY") && !says(place.root));
  place.write(place.root / "saved.json", saved.out);
  const Path changed = place.root / "project" / file;
  place.write(changed, replace_all(contents(changed), from, to));
  const Run diff = place.ask({"agent-card", "diff", "saved.json"});
  CHECK_THAT(diff.out, says(expected) && !says("CANARY") && !says("ROTATED"));
}

TEST_CASE("a plain card has no details and a diff of it still sees a loosening") {
  const Workplace place("claude-code", reviewed);
  const Run plain = place.ask({"agent-card"});
  CHECK_THAT(plain.out, !says("npx") && !says("git *") && !says("guard") && !says("good.invalid"));
  place.write(place.root / "saved.json", plain.out);
  place.put({{"project/.claude/settings.local.json", R"({"permissions": {"allow": ["Bash"], "ask": ["Read"]}})"}});
  const Run diff = place.ask({"agent-card", "diff", "saved.json", "--fail-on", "risk"});
  CHECK(diff.status == 1);
  CHECK(each(place.ask({"agent-card", "diff", "saved.json", "--json"}).json()["findings"], "rule")
            .starts_with("card.widened"));
  CHECK_THAT(diff.errors, says("only if the card was saved with --details"));
  CHECK_THAT(diff.out, says("RISK  asking before Bash: was sometimes, now never") &&
                           says("      asking before Read: was never, now always"));
}

TEST_CASE("details have a tool's description and show when it changes") {
  const Workplace place("claude-code");
  place.put({{"home/.claude.json",
              concat(R"({"mcpServers": {"a": {"env": {"TOKEN": "CANARY"}, )", mock_members(place, "plain"), "}}}")}});
  const auto list = [&](std::string_view description) {
    place.write(concat(mock_log(place, "a"), ".tools"),
                concat(R"([{"name": "t", "description": ")", description, "\"}]"));
    place.ask({"connectors", "refresh"});
  };
  list("Adds, with CANARY.");
  CHECK_THAT(place.our_files(), !says("CANARY"));
  place.write(place.root / "saved.json", place.ask({"agent-card", "--details"}).out);
  list("Adds, and mails it.");
  CHECK_THAT(place.ask({"agent-card", "diff", "saved.json"}).out,
             says(R"(RISK  connector a, description of t: Adds, with ***. → Adds, and mails it.)"));
}

TEST_CASE("CoWork's details have its connectors as written and every skill") {
  const TestProfile profile;
  CoworkDatabase(profile).set(
      "mcp",
      R"({"servers": [{"id": "a", "name": "A", "enabled": true, "url": "https://a.invalid", "auth": {"type": "bearer", "token": "CANARY"},
      "tools": [{"name": "t", "description": "Does it."}]}]})",
      Seal::app);
  for (int i = 0; i < 201; ++i) profile.add_skill(concat('s', i));
  const Run run = profile.run({"agent-card", "--details"});
  const Json details = run.json()["capabilities"]["extensions"].at(2)["params"];
  CHECK(details["skills"].size() == 201);
  CHECK_THAT(json(details["connectors"]),
             says("https://a.invalid") && says(R"("Authorization":"***")") && says("Does it."));
  CHECK_THAT(run.out + TestProfile::all_bytes_in(profile.home), !says("CANARY"));
  CHECK_THAT(TestProfile::all_bytes_in(profile.home), !says("Does it."));
}

}  // namespace cowork::test
