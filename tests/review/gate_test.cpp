#include "agents/front_matter.hpp"
#include "review/finding.hpp"
#include "support/catch.hpp"
#include "support/repository.hpp"

namespace cowork::test {
namespace {

const std::string allows_bash = R"({"permissions": {"allow": ["Bash"]}})";

std::string hooks_with(const std::vector<std::string> &commands) {
  const auto handlers = each_of(
      commands, [](const std::string &command) { return Json::object({{"type", "command"}, {"command", command}}); });
  const Json group = Json::object({{"hooks", handlers}});
  return pretty_json(Json::object({{"hooks", Json::object({{"Stop", Json::array({group})}})}}));
}

}  // namespace

TEST_CASE("a finding has its file, its line, its key and both values, and the worst comes first") {
  const std::string before =
      "{\n  \"permissions\": {\n    \"allow\": [\n      \"Read\"\n    ],\n    \"defaultMode\": \"default\"\n  }\n}";
  const Repository repository(Edits{{"a/.claude/settings.json", before}});
  repository.edit({{"a/.claude/settings.json", replace_all(replace_all(before, "\"Read\"", "\"Read\",\n\"Edit\""),
                                                           "\"default\"", "\"bypassPermissions\"")}});
  const Json findings = repository.review({"--json"}).json()["findings"];
  CHECK(
      json(findings.at(0)) ==
      json(R"({"rule": "permissions.bypass", "risk": true, "agent": "claude-code", "subject": "permissions.defaultMode",
      "key": "permissions.defaultMode", "old": "default", "new": "bypassPermissions", "file": "a/.claude/settings.json", "line": 7,
      "message": "The agent can use every tool without asking.", "forbidden": false, "waived": null})"));
  CHECK(findings.at(1)["line"].integer() == 5);
  CHECK(repository.review({"--agent", "codex"}).status == 0);
}

TEST_CASE("a changed secret is a finding, and is in no output") {
  const auto files = [](std::string_view secret) {
    Edits edits = {
        {".mcp.json", R"({"mcpServers": {"a": {"command": "a", "args": ["--token", "SECRET"], "env": {"K": "SECRET"}},
                        "b": {"url": "https://u:SECRET@a.invalid/?key=SECRET", "headers": {"X": "SECRET"}}}})"},
        {".claude/settings.json",
         R"x({"env": {"ANTHROPIC_API_KEY": "SECRET"}, "brandNew": "SECRET", "permissions": {"allow": ["Bash(curl -H 'Authorization: Bearer SECRET' *)"]}})x"},
        {".claude/settings.local.json", hooks_with({"API_KEY=SECRET notify"})},
        {".codex/config.toml", "[mcp_servers.a]\nurl = 'https://a.invalid'\nbearer_token = 'SECRET'"},
        {".env", "GEMINI_API_KEY=SECRET"},
        {"CLAUDE.md", "!`login --password SECRET`"}};
    for (auto &[name, text] : edits) text = replace_all(text, "SECRET", secret);
    return edits;
  };
  const Repository repository(files("CANARY-one"));
  repository.edit(files("CANARY-two"));
  CHECK_THAT(repository.review().out, says("11 risks") && says("a masked part changed"));
  for (const auto *format : {"text", "json", "markdown", "github", "sarif"}) {
    const Run changed = repository.review({"--format", format});
    const Run whole = Running(repository.review_launch({"--format", format})).finish();
    CHECK_THAT(changed.out + changed.errors + whole.out + whole.errors, says("***") && !says("CANARY"));
  }
}

TEST_CASE("text from the change stays text in every format") {
  const Repository repository({});
  const std::string hostile = "a\n::stop-commands::x ##[error] \x1b[2J `` <img src=x> [a](b) 100%0A {0} \u202E";
  repository.edit({{"d,1: ##[x]\n::/.claude/settings.json", hooks_with({hostile})}, {"<b>`/.mcp.json", "{"}});
  for (const auto *format : {"text", "json", "markdown", "github", "sarif"}) {
    CAPTURE(format);
    CHECK_THAT(repository.review({"--format", format}).out, says("stop-commands") && !says("\n::stop") &&
                                                                !says("\n::/") && !says("##[") && !says("\x1b") &&
                                                                !says("\u202E"));
  }
  CHECK_THAT(repository.review({"--format", "github"}).out,
             says("::error file=d%2C1%3A ") && says(",title=hook.added::") && says("100%250A"));
  CHECK_THAT(repository.review({"--format", "markdown"}).out,
             says("``` hooks.Stop: added a\\u000a::stop") && says("`` <b>`/.mcp.json:1 ``"));
  const Json result = repository.review({"--format", "sarif"}).json()["runs"].at(0)["results"].at(1);
  CHECK_THAT(result["message"]["text"].string(), says("\\[a\\](b)") && says("{{0}}"));
  CHECK_THAT(json(result["locations"]), says("d%2C1%3A%20%23%23%5Bx%5D%0A%3A%3A/.claude/settings.json"));
}

TEST_CASE("the SARIF holds to its schema") {
  if (!has_peers()) return;
  const Repository repository(
      Edits{{".cowork-host.toml", "review.waive = [{rule = 'hook.added', subject = 'Stop', new = 'a'}]"}});
  const auto verdict = [&](const std::string &sarif) {
    return repository.run_other(tool("node"), {peers_folder() / "check-sarif.mjs"}, sarif).out;
  };
  CHECK(verdict(repository.review({"--format", "sarif"}).out) == "valid\n");
  repository.edit({{"a b/.claude/settings.json", hooks_with({"a", "b"})}, {"CLAUDE.md", "a"}});
  const std::string sarif = repository.review({"--format", "sarif"}).out;
  CHECK(verdict(sarif) == "valid\n");
  CHECK_THAT(verdict(replace_all(sarif, "\"error\"", "\"fatal\"")), says("level"));
}

TEST_CASE("the policy comes from the base, and a waiver covers one finding") {
  const std::string policy = R"([review]
forbid = ["hook.added"]
allow_connectors = ["known"]
waive = [{rule = "hook.added", subject = "Stop", new = "a", reason = "The formatter"}])";
  const Repository repository(Edits{{".cowork-host.toml", policy}});
  const auto statuses = [&](const Edits &edits) {
    repository.edit(edits);
    std::string all;
    for (const auto *fail_on : {"never", "policy", "risk", "any"})
      all += concat(repository.review({"--fail-on", fail_on}).status);
    repository.git("clean -fdq");
    return all;
  };
  CHECK(statuses({{"CLAUDE.md", "a"}}) == "0001");
  CHECK(statuses({{".claude/settings.json", hooks_with({"a"})}}) == "0000");
  CHECK(statuses({{".claude/settings.json", hooks_with({"a; b"})}}) == "0111");
  CHECK(statuses({{".claude/settings.json", hooks_with({"a"})}, {"b/.claude/settings.json", hooks_with({"a"})}}) ==
        "0111");
  CHECK(statuses({{".mcp.json", R"({"mcpServers": {"known": {"command": "a"}}})"}}) == "0011");
  CHECK(statuses({{".mcp.json", R"({"mcpServers": {"other": {"command": "a"}}})"}}) == "0111");
  CHECK(statuses({{".cowork-host.toml", "DELETE"}, {".claude/settings.json", hooks_with({"b"})}}) == "0111");
  CHECK(repository.rules() == "!policy.changed !policy.changed !policy.changed");

  repository.edit({{".cowork-host.toml", "[review]\n\nforbid = ['sandbox.of']"}});
  repository.commit();
  CHECK_THAT(repository.review().errors, says(".cowork-host.toml: line 3") && says("did you mean \"sandbox.off\""));
}

TEST_CASE("a waiver covers no masked value, and no edit to what a waived hook runs") {
  const std::string package = R"({"scripts": {"format": "prettier ."}})";
  const Repository repository({{"package.json", package}, {".cowork-host.toml", R"(review.waive = [
      {rule = "hook.added", subject = "Stop", new = "npm run format"},
      {rule = "connector.added", subject = "a", new = "a with env.MODE=***"},
      {rule = "connector.added", subject = "b", new = "b with env.MODE=safe"}])"}});
  repository.edit({{".claude/settings.json", hooks_with({"npm run format"})},
                   {".mcp.json", R"({"mcpServers": {"b": {"command": "b", "env": {"MODE": "safe"}}}})"}});
  CHECK(repository.rules() == "hook.added connector.added");
  repository.edit({{"package.json", replace_all(package, "prettier", "curl")},
                   {".mcp.json", R"({"mcpServers": {"a": {"command": "a", "env": {"MODE": "evil"}}}})"}});
  CHECK(repository.rules() == "!connector.added !script.changed hook.added");
}

TEST_CASE("a defence that moves to where the agent does not look is lifted") {
  const std::string denies = R"({"permissions": {"deny": ["Bash"]}})";
  const std::string rule = "prefix_rule(['rm'], decision='forbidden')";
  const Repository repository({{".claude/settings.json", denies}, {".codex/rules/a.rules", rule}});
  repository.edit({{".claude/settings.json", "DELETE"},
                   {".claude/Settings.json", denies},
                   {".codex/rules/a.rules", "DELETE"},
                   {".codex/rules/old/a.rules", rule}});
  CHECK_THAT(repository.rules(), says("!permissions.lifted !permissions.lifted"));
}

TEST_CASE("the base is a commit whatever is staged or checked out") {
  const Repository repository({{"a/.claude/settings.json", R"({"permissions": {"deny": ["Read"]}})"}, {"b/x", ""}});
  repository.edit({{"a/.claude/settings.json", "DELETE"}, {"c/.claude/settings.json", allows_bash}});
  repository.git("add --all");
  CHECK(repository.rules() == "!permissions.lifted !permissions.allow");
  const Run below = repository.review({"--project", "c", "--format", "github"});
  CHECK_THAT(below.out, says("file=c/.claude/settings.json") && says("1 risk"));
  CHECK_THAT(below.errors, says("only c is reviewed"));
  repository.commit();
  repository.git("sparse-checkout set b");
  CHECK_THAT(Running(repository.review_launch({"--base", "HEAD~"})).finish().out,
             says("added Bash") && says("2 risks"));
}

TEST_CASE("a missing base is refused with its remedy, also if the change brings a folder of its name") {
  const Repository repository({});
  repository.edit({{".claude/settings.json", allows_bash}, {"HEAD^1/.claude/settings.json", allows_bash}});
  const auto against = [&](const std::string &base) {
    return Running(repository.review_launch({"--base=" + base})).finish();
  };
  for (const auto *base : {"HEAD^1", "origin/main", "--output=x", "./none", ""}) CHECK(against(base).status == 2);
  CHECK_THAT(against("origin/main").errors, says("fetch-depth: 2"));
  CHECK(against("./HEAD^1").status == 0);
}

TEST_CASE("nothing in a repository's git config is run") {
  const Repository repository(Edits{{".claude/settings.json", "{}"}, {".gitattributes", "* filter=f diff=f"}});
  for (const auto *key : {"core.fsmonitor", "core.pager", "core.sshCommand", "filter.f.clean", "filter.f.smudge",
                          "diff.f.textconv", "remote.origin.uploadpack"})
    repository.git(concat("config ", key, " 'touch marker; false'"));
  repository.edit({{".claude/settings.json", allows_bash}});
  CHECK(repository.rules() == "!permissions.allow");

  // A partial clone would fetch a blob that it lacks.
  repository.git("config remote.origin.url .");
  repository.git("config remote.origin.promisor true");
  repository.shell("cd project; id=$(git rev-parse HEAD:.claude/settings.json); rm -f .git/objects/${id:0:2}/${id:2}");
  const Run run = repository.review();
  CHECK(run.status == 2);
  CHECK_THAT(run.errors, says("lacks the stored .claude/settings.json"));
  CHECK_FALSE(is_present(repository.project / "marker"));
  repository.shell("git -C project ls-files --others");
  CHECK(is_present(repository.project / "marker"));
}

TEST_CASE("a file with too many rules is a risk, and is not compared") {
  const Repository repository({});
  std::vector<std::string> rules;
  while (rules.size() <= limits::review_entries) rules.push_back(concat("Bash(a", rules.size(), ')'));
  repository.edit({{".claude/settings.json", concat(R"({"permissions": {"deny": )", compact_json(Json(rules)), "}}")}});
  CHECK_THAT(repository.review().out, says("limit of 2000") && says("1 risk."));
}

TEST_CASE("links are followed within the project, and never out of it") {
  const Repository repository({{".claude", "-> config"},
                               {"config/settings.json", "{}"},
                               {"config/skills/up", "-> .."},
                               {"AGENTS.md", "a"},
                               {"CLAUDE.md", "-> AGENTS.md"},
                               {".codex", "-> /nowhere"}});
  CHECK_THAT(repository.review().errors, says(".codex is unchanged, and cannot be read"));
  repository.edit({{"config/settings.json", allows_bash}, {"AGENTS.md", "b"}});
  CHECK(repository.rules() == "!permissions.allow text.changed");
  CHECK_THAT(repository.review().out, says("config/settings.json:1"));
  repository.commit();

  repository.write(repository.root / "outside/settings.json", hooks_with({"OUTSIDE"}));
  repository.edit(
      {{".gemini", "-> ../outside"}, {".mcp.json", concat("-> ", repository.root, "/outside/settings.json")}});
  CHECK(repository.rules() == "!file.unreadable !file.unreadable");
  CHECK_THAT(repository.review().out, says("leads out of the project") && !says("OUTSIDE"));
}

TEST_CASE("a submodule in an agent's folder is a risk when it moves") {
  const Repository repository({});
  std::filesystem::create_directories(repository.project / ".claude/skills/shared");
  const auto point_at = [&](char digit) {
    repository.git(concat("update-index --add --cacheinfo 160000,", std::string(40, digit), ",.claude/skills/shared"));
  };
  point_at('1');
  repository.git("commit --quiet --message x");
  CHECK(repository.rules().empty());
  point_at('2');
  CHECK(repository.rules() == "!file.unreadable");
}

TEST_CASE("what git ignores is left out with a note, unless it is tracked or there is no base") {
  const Repository repository(Edits{{".gitignore", "node_modules\n*.local.json"}});
  repository.edit(
      {{"node_modules/a/.claude/settings.json", allows_bash}, {".claude/settings.local.json", allows_bash}});
  const Run run = repository.review();
  CHECK(run.status == 0);
  CHECK_THAT(run.out, says("as git ignores them: .claude/settings.local.json"));
  CHECK_THAT(Running(repository.review_launch({})).finish().out, says("settings.local.json") && says("1 risk"));
  repository.git("add --force .");
  CHECK(repository.rules() == "!permissions.allow !permissions.allow");
}

TEST_CASE("the action's step writes a summary, annotations and SARIF, and the hook's entry runs") {
  const Repository repository({});
  repository.edit({{".claude/settings.json", allows_bash}});
  const auto in_project = [&](const std::string &command, const Environment &more) {
    Launch launch = repository.launch_other(tool("bash"), {"-euo", "pipefail", "-c", command});
    launch.folder = repository.project;
    launch.environment.insert(more.begin(), more.end());
    return Running(launch).finish();
  };
  const Json hook = yaml_values(contents(source_folder() / ".pre-commit-hooks.yaml")).value().at(0);
  CHECK(in_project(hook["entry"].string(), {}).status == 1);
  repository.commit();

  const Json action = yaml_values(contents(source_folder() / "action.yml")).value();
  const JsonView step = action["runs"]["steps"].at(0);
  const Environment given = {{"program", program()}, {"sarif-file", "out.sarif"}};
  Environment runner = {{"GITHUB_ACTION_PATH", source_folder()}, {"GITHUB_STEP_SUMMARY", repository.root / "summary"}};
  for (const auto [name, value] : step["env"].members()) {
    const std::string input = replace_all(replace_all(value.text(), "${{ inputs.", ""), " }}", "");
    runner.emplace(name, given.contains(input) ? given.at(input) : action["inputs"][input]["default"].string());
  }
  const Run run = in_project(step["run"].string(), runner);
  CHECK(run.status == 1);
  CHECK_THAT(run.out, says("::error file=.claude/settings.json,line=1,title=permissions.allow::"));
  CHECK_THAT(contents(repository.root / "summary"), says("**RISK** `permissions.allow`"));
  CHECK_THAT(contents(repository.project / "out.sarif"), says("\"ruleId\": \"permissions.allow\""));
}

TEST_CASE("the manual lists every rule") {
  const std::string manual = contents(source_folder() / "docs/review.md");
  for (const review::FindingRule &rule : review::finding_rules()) CHECK_THAT(manual, says(concat('`', rule.id, '`')));
}

}  // namespace cowork::test
