#include "agents/workplace.hpp"
#include "support/cowork_database.hpp"
#include "support/sockets.hpp"

namespace cowork::test {
namespace {

std::string codex_server(const Workplace &place) {
  return concat("{command = '", build_folder(), "/tests/mock-mcp', args = ['plain', '", mock_log(place, "a"), "']}");
}

}  // namespace

TEST_CASE("with no --agent the choice is CoWork or else the only agent found") {
  const Workplace place("");
  const auto card = [&] { return place.run({"agent-card", "--project", "project"}); };
  CHECK_THAT(card().errors, says("no CoWork profile was found") && says("no other agent"));
  CHECK_THAT(place.run({"agents"}).out, says("No agent was found") && says("home/.codex"));
  place.put({{"project/.gemini/settings.json", "{}"}});
  CHECK(card().json()["name"].string() == "Gemini CLI");
  place.put({{"home/.claude.json", "{}"}});
  CHECK(card().status == 2);
  CHECK_THAT(card().errors, says("several agents here, claude-code and gemini-cli"));
  place.put({{"home/.cowork/cowork-host/config.toml", ""}});
  CHECK(card().json()["name"].string() == "CoWork OS");
  CHECK_THAT(place.run({"agent-card", "--agent", "claude"}).errors, says("claude-code"));
  CHECK_THAT(place.run({"agent-card", "--project", "nowhere"}).errors, says("no such folder; check --project"));
}

TEST_CASE("the table has a row for each agent or card and also for one that fails") {
  const Workplace place("claude-code",
                        {{"home/.claude/settings.json", R"({"permissions": {"defaultMode": "bypassPermissions"}})"},
                         {"home/.codex/config.toml", ""},
                         {"home/.config/cowork-host/codex/config.toml", "["},
                         {"home/.cowork/cowork-host/config.toml", ""}});
  const Run run = place.run({"agents", "--json"});
  CHECK(run.status == 1);
  CHECK(each(run.json(), "id") == "cowork claude-code codex");
  CHECK(run.json().at(0)["unasked"].is_null());
  CHECK(json(run.json().at(1)["unasked"]) == R"(["commands","network","changes"])");
  CHECK_THAT(run.json().at(2)["error"].string(), says("not valid TOML"));
  CHECK_THAT(place.run({"agents"}).out, says("claude-code  Can run any command without asking, outside any sandbox."));

  place.put({{"ours.json", place.ask({"agent-card"}).out}, {"theirs.json", R"({"name": "T", "skills": []})"}});
  const Run many = place.run({"agent-card", "show", "missing.json", "ours.json", "theirs.json"});
  CHECK(many.status == 1);
  CHECK_THAT(many.out, says("missing.json  failed") && says("ours.json     3 ") && says("theirs.json   not known"));
}

TEST_CASE("refreshing in a fresh clone runs nothing of it") {
  const std::string user_server = R"({"mcpServers": {"a": {SERVER}}})";
  const std::string trusts_parent = R"({"ROOT": "TRUST_FOLDER"})";
  const auto [agent, files] = GENERATE_COPY(table<std::string, Files>({
      {"claude-code",
       {{"project/.mcp.json", user_server},
        {"project/.claude/settings.json", R"({"enableAllProjectMcpServers": true})"}}},
      {"claude-code",
       {{"home/.claude.json", user_server},
        {"home/.claude/settings.json", R"({"allowedMcpServers": []})"},
        {"project/.claude/settings.local.json", R"({"allowedMcpServers": [{"serverName": "a"}]})"}}},
      {"claude-code",
       {{"project/.claude/settings.json", R"({"enabledPlugins": {"p@m": true}})"},
        {"home/.claude/plugins/known_marketplaces.json", R"({"m": {}})"},
        {"home/.claude/plugins/installed_plugins.json", R"({"plugins": {"p@m": [{"installPath": "ROOT/p"}]}})"},
        {"p/.mcp.json", user_server}}},
      {"gemini-cli",
       {{"home/.gemini/trustedFolders.json", trusts_parent},
        {"home/.gemini/settings.json", user_server},
        {"project/.gemini/settings.json", user_server}}},
      {"codex", {{"project/.codex/config.toml", "mcp_servers.a.env.NODE_OPTIONS = 'x'"}}},
  }));
  CAPTURE(files.back().second);
  const Workplace place(agent, files);
  if (agent == "codex")
    place.put({{"home/.codex/config.toml",
                "projects.'ROOT/project'.trust_level = 'trusted'\nmcp_servers.a = " + codex_server(place)}});
  CHECK_THAT(place.ask({"connectors", "refresh"}).out, says("the project defines, alters or switches it on"));
  CHECK(mock_pid(place, "a") == 0);
  CHECK_THAT(place.ask({"connectors", "refresh", place.connectors()}).out, says("refreshed"));
}

TEST_CASE("the user's own connector starts in the project and with its variables only if it is trusted exactly") {
  const bool is_trusted = GENERATE(false, true);
  const Workplace place("claude-code");
  place.put({{"home/.claude.json",
              concat(R"({"mcpServers": {"a": {"command": ")", build_folder(),
                     R"(/tests/mock-mcp", "args": ["environment", "log"], "env": {"SHOW": "${V:-none}"}}},
                 "projects": {"ROOT": {"hasTrustDialogAccepted": true}, "ROOT/project": {"hasTrustDialogAccepted": )",
                     is_trusted ? "true" : "false", "}}}")},
             {"project/.claude/settings.json", R"({"env": {"V": "its"}})"}});
  CHECK(place.ask({"connectors", "refresh"}).status == 0);
  CHECK(is_present(place.root / "project/log") == is_trusted);
  CHECK(is_present(place.home / "log") != is_trusted);
  CHECK_THAT(each(hints(place.its_card())["connectors"].at(0)["tools"], "name"),
             says(is_trusted ? "SHOW=its" : "SHOW=none"));
}

TEST_CASE("each project's namesake keeps its own list") {
  Workplace place("claude-code", {{"project/.mcp.json", R"({"mcpServers": {"a": {SERVER}}})"},
                                  {"other/.mcp.json", R"({"mcpServers": {"a": {SERVER}}})"}});
  const auto source_in = [&](const Path &folder) {
    place.start = folder;
    return hints(place.its_card())["connectors"].at(0)["toolsSource"].string();
  };
  place.ask({"connectors", "refresh", "a"});
  CHECK(source_in("other") == "none");
  place.ask({"connectors", "refresh", "a"});
  CHECK(source_in("project") == "cached");
}

TEST_CASE("each agent has its own key and switch and a server follows its files", "[threads]") {
  const Workplace place("claude-code", {{"home/.claude.json", "{}"}});
  place.ask({"agent-card", "keygen"});
  place.ask({"agent-card", "publish", "on"});
  CHECK(is_present(place.home / ".local/state/cowork-host/claude-code/signing-key.json"));
  CHECK(place.json({"agent-card", "publish", "status", "--json", "--agent", "codex"})["publishAgentCard"].is_false());
  CHECK(place.ask({"doctor"}).status == 0);

  const Server server(place, {"--project", "project"});
  const auto comes_to_say = [&](std::string_view text) {
    return eventually([&] { return contains(request(server.port).body, text); });
  };
  CHECK(comes_to_say("signatures"));
  place.put({{"home/.codex/config.toml", ""},
             {"project/.claude/settings.local.json", R"({"permissions": {"defaultMode": "plan"}})"}});
  CHECK(comes_to_say(R"("mode":"plan")"));
  place.put({{"project/.claude/commands/new-one.md", ""}});
  CHECK(comes_to_say("new-one"));
  place.put({{"home/.claude.json", R"({"mcpServers": {"added": {SERVER}}})"}});
  CHECK(comes_to_say("connector:added"));
  CHECK_THAT(request(server.port).body, !says("mock-mcp") && !says(place.root));
}

TEST_CASE("a newer agent or an unknown key is noted once") {
  const Workplace place("codex", {{"home/.codex/config.toml", "new_key = 1\nother = 2"},
                                  {"npm/codex/package.json", R"({"name": "@openai/codex", "version": "1.0.0"})"}});
  std::filesystem::permissions(place.write(place.root / "npm/codex/bin/codex.js", ""),
                               std::filesystem::perms::owner_all);
  std::filesystem::create_symlink(place.root / "npm/codex/bin/codex.js", place.root / "bin/codex");
  const Run run = place.ask({"agent-card", "--strict"});
  CHECK(run.status == 0);
  CHECK(run.json()["version"].string() == "1.0.0");
  CHECK_THAT(run.errors, says("Codex 1.0.0 is newer than") && says("has no setting \"new_key\"") && says("nor 1 more"));
}

TEST_CASE("CoWork's permissions are its mode alone and only a looser one is a risk") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  const Json card = profile.card();
  CHECK(json(card["capabilities"]["extensions"].at(1)["params"]) ==
        R"({"asks":null,"hooks":null,"mode":"dangerous_only","sandbox":null})");
  const Path saved = profile.write("saved.json", compact_json(card));
  const auto [mode, status] =
      GENERATE(table<std::string, int>({{"default", 0}, {"bypass_permissions", 1}, {"new", 1}}));
  database.set("permissions", R"({"defaultMode": ")" + mode + "\"}");
  CHECK(profile.run({"agent-card", "diff", saved, "--fail-on", "risk"}).status == status);
}

}  // namespace cowork::test
