#include <algorithm>
#include <csignal>

#include "mcp/connectors.hpp"
#include "support/cowork_database.hpp"
#include "support/sockets.hpp"

namespace cowork::test {

TEST_CASE("an awkward stdio server is listed in full and then stopped") {
  const auto [scenario, tools] = GENERATE(table<std::string, size_t>({{"plain", 2},
                                                                      {"stateless", 2},
                                                                      {"pages", 54},
                                                                      {"stuck-cursor", 8},
                                                                      {"no-tools", 0},
                                                                      {"handshake-first", 2},
                                                                      {"ignores-probe", 2},
                                                                      {"slow", 2},
                                                                      {"slow-stateless", 2},
                                                                      {"slow-exit", 2},
                                                                      {"banner", 2},
                                                                      {"noisy", 2},
                                                                      {"asks-back", 2},
                                                                      {"launcher", 2}}));
  CAPTURE(scenario);
  const TestProfile profile;
  profile.configure(mock_table(profile, "a", scenario));
  CHECK(first_connector(profile)["toolsSource"].string() == "none");
  CHECK_FALSE(is_present(mock_log(profile, "a")));

  const Run run = profile.run({"connectors", "refresh"});
  CAPTURE(run.out);
  CHECK(run.status == 0);
  CHECK(contains(run.errors, "repeats a page cursor") == (scenario == "stuck-cursor"));
  CHECK(first_connector(profile)["tools"].size() == tools);
  CHECK(first_connector(profile)["toolsSource"].string() == "cached");
  const std::string log = contents(mock_log(profile, "a"));
  CHECK(contains(log, "initialize") == (scenario != "stateless"));
  CHECK(contains(log, "saved") == (scenario == "slow-exit"));
  CHECK((contains(log, R"("result":{})") && contains(log, "-32601")) == (scenario == "asks-back"));
  CHECK(eventually([&] { return !is_running(mock_pid(profile, "a")); }));
}

TEST_CASE("a server that hangs or floods or pages for ever costs only itself") {
  const auto [scenario, cause] = GENERATE(table<std::string, std::string>({{"hang", "did not answer within 0.3 s"},
                                                                           {"flood", "longer than the limit of 16 MiB"},
                                                                           {"chatter", "more than the limit of 64 MiB"},
                                                                           {"endless", "limit of 1000 pages"},
                                                                           {"future", "no MCP revision that we do"}}));
  const TestProfile profile;
  profile.configure(mock_table(profile, "bad", scenario) + (scenario == "hang" ? "timeout_s = 0.3\n" : "") +
                    mock_table(profile, "good", "plain"));
  const Run run = profile.run({"connectors", "refresh"});
  CHECK(run.status == 1);
  CHECK_THAT(run.out, says(cause));
  CHECK(each(profile.json({"connectors", "list", "--json"}), "state") == "failed cached");
}

TEST_CASE("one odd tool discards no other and the digest follows the definitions") {
  const TestProfile profile;
  profile.configure(mock_table(profile, "a", "plain"));
  const auto digest_of = [&](std::string_view tools) {
    profile.write(profile.root / "a.log.tools", tools);
    profile.run({"connectors", "refresh"});
    return first_connector(profile)["definitionsDigest"].string();
  };
  const std::string first = digest_of(R"([{"name": "a", "description": "CANARY"}, {"name": "b"}])");
  CHECK(digest_of(R"([{"name": "b"}, {"description": "CANARY", "name": "a"}])") == first);
  CHECK_THAT(profile.run({"agent-card"}).out, !says("CANARY"));
  CHECK(digest_of(R"([{"name": "a", "description": "other"}, {"name": "b"}])") != first);
  digest_of(
      R"([{"name": "a", "inputSchema": null, "annotations": {"readOnlyHint": null, "destructiveHint": false}}, 7, {"name": "b", "annotations": {"readOnlyHint": true}}])");
  CHECK(each(first_connector(profile)["tools"], "readOnlyHint") == "null true");
  CHECK(each(hints(profile.card())["gaps"], "section") == "connectors");
}

TEST_CASE("of two tools with one name the worse is shown and both hints true is read-only") {
  const TestProfile profile;
  profile.configure(mock_table(profile, "a", "plain"));
  const std::string safe = R"({"name": "t", "annotations": {"readOnlyHint": true, "destructiveHint": true}})";
  profile.write(profile.root / "a.log.tools", '[' + safe + ']');
  profile.run({"connectors", "refresh"});
  const Json before = hints(profile.json({"agent-card", "--strict"}))["connectors"].at(0);
  CHECK(each(before["tools"], "readOnly") + each(before["tools"], "destructive") == "truefalse");
  profile.write(profile.root / "a.log.tools",
                '[' + safe + R"(, {"name": "t", "annotations": {"destructiveHint": true}}])");
  profile.run({"connectors", "refresh"});
  CHECK(each(first_connector(profile)["tools"], "destructive") == "true");
  CHECK(first_connector(profile)["definitionsDigest"].string() != before["definitionsDigest"].text());
  CHECK_THAT(profile.run({"agent-card"}).errors, says("lists its tool t twice"));
}

TEST_CASE("a connector whose tools are not known is a gap under its name") {
  const TestProfile profile;
  CoworkDatabase(profile).set("mcp",
                              R"({"servers": [{"id": "1", "name": "Bent", "enabled": true, "command": "x", "args": 1},
      {"id": "2", "name": "CANARY", "enabled": false, "command": "x", "args": 1}]})");
  profile.write("cowork-host/cut.json", "{");
  profile.configure(
      mock_table(profile, "fresh", "plain") +
      "[plugins.mcp.servers]\ncut.tools_file = 'cut.json'\nboth = {command = 'x', url = 'https://x.invalid'}");
  const auto subjects = [&] { return each(hints(profile.card())["gaps"], "subject"); };
  CHECK(subjects() == "Bent both cut fresh null");
  CHECK(each(hints(profile.card())["connectors"], "name") == "cut fresh");
  CHECK_THAT(profile.run({"agent-card"}).errors,
             says("fresh: its tools have never been listed; run `cowork-host connectors refresh`"));
  profile.run({"connectors", "refresh"});
  CHECK(subjects() == "Bent both cut null");
}

TEST_CASE("a list that release 0.1.0 stored still counts") {
  const TestProfile profile;
  profile.configure("plugins.mcp.servers.a = {command = 'serve', args = ['-v']}");
  profile.write(
      "cowork-host/state/connectors/ca978112ca1bbdcafac231b39a23dc4d.json",
      concat(
          R"({"format":1,"digest":")", std::string(64, 'd'),
          R"(","tools":[{"name":"t","readOnlyHint":true}],"nameless":0,)",
          R"("id":"a","fingerprint":"91dfe5b3b0b019d7e7315bed4e43879940042f6a96d93229e517871f54349c11","listedAt":1800000000000})"));
  CHECK(each(first_connector(profile)["tools"], "readOnly") == "true");
}

TEST_CASE("a failure keeps the last good list and another command discards it") {
  const TestProfile profile;
  profile.configure(mock_table(profile, "a", "plain"));
  profile.run({"connectors", "refresh", "a"});
  profile.write(profile.root / "a.log.tools", "the mock dies reading this");
  CHECK(profile.run({"connectors", "refresh"}).status == 1);
  CHECK(first_connector(profile)["tools"].size() == 2);
  profile.configure(mock_table(profile, "a", "banner"));
  CHECK(first_connector(profile)["toolsSource"].string() == "none");
  CHECK(each(profile.json({"connectors", "list", "--json"}), "state") == "never connected");
}

TEST_CASE("the card uses the newer of our list and CoWork's") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  const auto store = [&](int64_t connected_at) {
    const Json server = Json::object({{"id", "1"},
                                      {"name", "One"},
                                      {"enabled", true},
                                      {"transport", "stdio"},
                                      {"command", build_folder() / "tests/mock-mcp"},
                                      {"args", Json::array({"plain", mock_log(profile, "a")})},
                                      {"lastConnectedAt", connected_at},
                                      {"tools", parse_json(R"([{"name": "theirs"}])")}});
    database.set("mcp", concat(R"({"servers": [)", compact_json(server), R"(, {"enabled": true},
        {"id": "2", "name": "Socket", "enabled": true, "url": "unix:///nowhere", "tools": [{"name": "kept"}]}]})"));
  };
  store(1000);
  const Run run = profile.run({"connectors", "refresh"});
  CHECK_THAT(run.out, says("lacks the unix transport"));
  CHECK_THAT(run.errors, says("connector number 2: it has no id"));
  CHECK(each(first_connector(profile)["tools"], "name") == "tool0 tool1");
  CHECK(each(hints(profile.card())["connectors"].at(1)["tools"], "name") == "kept");
  store(now_epoch_ms() + 1000);
  CHECK(each(first_connector(profile)["tools"], "name") == "theirs");
}

TEST_CASE("a child gets a small environment and its secrets stay out of everything") {
  TestProfile profile;
  profile.environment.insert({{"MINE", "CANARY-from-variable"}, {"UNRELATED", "x"}});
  profile.configure(mock_table(profile, "a", "environment") +
                    "env = { SHOW_TOKEN = '${MINE}', SHOW_MODE = '${UNSET:-fast}' }\n" +
                    mock_table(profile, "b", "leaks") + "env = { TOKEN = 'CANARY-literal' }\n");
  const Run run = profile.run({"connectors", "refresh"});
  CHECK(each(first_connector(profile)["tools"], "name") == "HOME PATH SHOW_MODE=fast SHOW_TOKEN=***");
  CHECK_THAT(run.out, says("exited with status 3") && says("token *** was refused"));
  CHECK_THAT(run.out + run.errors + profile.run({"connectors", "list"}).out + profile.run({"doctor"}).out +
                 TestProfile::all_bytes_in(profile.folder / "cowork-host/state"),
             !says("CANARY"));
}

TEST_CASE("a connector is not started if disabled or defined in a file that others can write") {
  const TestProfile profile;
  profile.configure(mock_table(profile, "off", "plain") + "enabled = false\n" + mock_table(profile, "on", "plain"));
  CHECK_THAT(profile.run({"connectors", "refresh", "off"}).errors, says("is disabled"));
  std::filesystem::permissions(profile.folder / "cowork-host", std::filesystem::perms::all);
  CHECK_THAT(profile.run({"connectors", "refresh"}).out, says("chmod go-w"));
  CHECK(mock_pid(profile, "off") + mock_pid(profile, "on") == 0);
}

TEST_CASE("ordinary settings do not change a tool's name") {
  const TestProfile profile;
  profile.write(profile.root / "a.log.tools", R"([{"name": "keycloak_list_directory"}])");
  profile.configure(mock_table(profile, "a", "plain") +
                    "env = { KEYCLOAK_ADMIN = 'keycloak', APP_CREDENTIALS = '/srv/directory/sa.json' }");
  profile.run({"connectors", "refresh"});
  CHECK(each(first_connector(profile)["tools"], "name") == "keycloak_list_directory");
}

TEST_CASE("the config cannot bring back a connector that CoWork has disabled") {
  const TestProfile profile;
  CoworkDatabase(profile).set("mcp",
                              R"({"servers": [{"id": "1", "name": "Payroll", "enabled": false, "command": "x"}]})");
  profile.configure(mock_table(profile, "payroll", "plain"));
  CHECK(json(hints(profile.card())["connectors"]) == "[]");
  CHECK(profile.run({"connectors", "refresh"}).out == "No connector is enabled.\n");
}

TEST_CASE("no server outlives an interrupted refresh") {
  const TestProfile profile;
  profile.configure(mock_table(profile, "a", "stubborn"));
  Running refresh(profile.launch({"connectors", "refresh"}));
  REQUIRE(eventually([&] { return mock_pid(profile, "a") > 0; }));
  const int signal = GENERATE(SIGINT, SIGKILL);
  CHECK(refresh.finish(signal).status == 128 + signal);
  CHECK(eventually([&] { return !is_running(mock_pid(profile, "a")); }));
}

TEST_CASE("serve --live follows changes and reconnects and obeys the config", "[threads]") {
  const TestProfile profile;
  const std::string table = mock_table(profile, "a", GENERATE("plain", "stateless"));
  profile.configure(table);
  profile.run({"agent-card", "publish", "on"});
  Server server(profile, {"--live"});
  const auto comes_to_say = [&](std::string_view text) {
    return eventually([&] { return contains(request(server.port).body, text); });
  };
  CHECK(comes_to_say(R"("toolsSource":"live")"));
  profile.write(profile.root / "a.log.tools", R"([{"name": "brand_new"}])");
  CHECK(comes_to_say("brand_new"));

  const pid_t first = mock_pid(profile, "a");
  profile.write(profile.root / "a.log.tools", "the mock dies reading this");
  CHECK(comes_to_say(R"("toolsSource":"cached")"));
  profile.write(profile.root / "a.log.tools", "[]");
  CHECK(comes_to_say(R"("toolsSource":"live")"));
  CHECK(mock_pid(profile, "a") != first);

  profile.configure(table + "enabled = false\n");
  CHECK(eventually([&] { return !is_running(mock_pid(profile, "a")); }));
  CHECK(server.finish(SIGTERM).status == 0);
}

TEST_CASE("a list stops being live when its watcher is killed", "[threads]") {
  const TestProfile profile;
  profile.configure(mock_table(profile, "a", "plain"));
  profile.run({"agent-card", "publish", "on"});
  Running watcher(profile.launch({"connectors", "watch"}));
  watcher.await_error("live, with");
  const Server server(profile);
  CHECK_THAT(request(server.port).body, says(R"("toolsSource":"live")"));
  CHECK_THAT(profile.run({"connectors", "watch"}).errors, says("already watching"));
  watcher.finish(SIGKILL);
  CHECK(eventually([&] { return contains(request(server.port).body, R"("toolsSource":"cached")"); }));
  CHECK(eventually([&] { return !is_running(mock_pid(profile, "a")); }));
}

TEST_CASE("change notices that feed themselves are spaced out and the last is not lost", "[threads]") {
  const TestProfile profile;
  profile.configure(mock_table(profile, "a", "echoes-change"));
  const auto start = Clock::now();
  Running watcher(profile.launch({"connectors", "watch"}));
  watcher.await_error("live, with");
  profile.write(profile.root / "a.log.tools", R"([{"name": "last"}])");
  watcher.await_error("live, with 1 tool");
  CHECK(watcher.finish(SIGINT).status == 0);
  const std::string log = contents(mock_log(profile, "a"));
  CHECK(std::ranges::count(split(log, '\n'), "tools/list") <= 1 + (Clock::now() - start) / 500ms);
}

}  // namespace cowork::test
