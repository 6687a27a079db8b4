#include <csignal>

#include "mcp/connectors.hpp"
#include "support/sockets.hpp"

namespace cowork::test {
namespace {

std::string peer(std::string_view name) { return peers_folder() / "node_modules/.bin" / name; }

void check_same_as_official_client(const TestProfile &profile, const Json &server) {
  profile.write("servers.json", compact_json(Json::object({{"mcpServers", Json::object({{"real", server}})}})));
  profile.configure("plugins.mcp.import = ['../servers.json']");
  const Run run = profile.run({"connectors", "refresh"});
  CAPTURE(run.out);
  REQUIRE(run.status == 0);
  const Json theirs = profile.run_other(tool("node"), {peers_folder() / "list-tools.mjs", compact_json(server)}).json();
  CHECK(theirs.size() > 0);
  for (const auto *key : {"name", "readOnlyHint", "destructiveHint"})
    CHECK(each(first_connector(profile)["tools"], key) == each(theirs, key));
}

}  // namespace

TEST_CASE("real stdio servers list as with the official client") {
  if (!has_peers()) return;
  const TestProfile profile;
  const std::string name =
      GENERATE("mcp-server-everything", "mcp-server-filesystem", "mcp-server-memory", "context7-mcp");
  check_same_as_official_client(
      profile, Json::object({{"command", peer(name)},
                             {"args", contains(name, "filesystem") ? Json::array({profile.home}) : Json::array()},
                             {"env", Json::object({{"OTEL_SDK_DISABLED", "true"}})}}));
}

TEST_CASE("a real server of the stateless era is listed with no handshake") {
  if (!has_peers()) return;
  const TestProfile profile;
  profile.configure(concat("[plugins.mcp.servers.a]\ncommand = 'sh'\nargs = ['-c', 'tee heard | \"$0\"', '",
                           peer("context7-mcp"), "']\nenv.OTEL_SDK_DISABLED = 'true'"));
  // A start that takes over a second looks like silence, after which the handshake is tried.
  CHECK(eventually(
      [&] {
        return profile.run({"connectors", "refresh"}).status == 0 &&
               !contains(contents(profile.folder / "cowork-host/heard"), "initialize");
      },
      120s));
  CHECK(first_connector(profile)["tools"].size() > 0);
}

TEST_CASE("a real server lists over HTTP as with the official client", "[threads]") {
  if (!has_peers()) return;
  const auto [mode, type, path] = GENERATE(table<std::string, std::string, std::string>(
      {{"streamableHttp", "http", "/mcp"}, {"sse", "sse", "/sse"}, {"sse", "", "/sse"}}));
  TestProfile profile;
  const uint16_t port = free_port();
  profile.environment["PORT"] = concat(port);
  Running server(profile.launch_other(
      tool("node"), {"--import", peers_folder() / "loopback-only.mjs", peer("mcp-server-everything"), mode}));
  server.await_error("on port");
  check_same_as_official_client(profile,
                                Json::object({{"type", type}, {"url", concat("http://127.0.0.1:", port, path)}}));

  Running watcher(profile.launch({"connectors", "watch"}));
  watcher.await_error("live, with");
  server.finish(SIGKILL);
  CHECK(eventually([&] { return first_connector(profile)["toolsSource"].string() == "cached"; }));
  CHECK(watcher.finish(SIGTERM).status == 0);
}

TEST_CASE("the list-only conformance scenarios pass") {
  if (!has_peers()) return;
  const TestProfile profile;
  const std::string scenario =
      GENERATE("initialize", "request-metadata", "http-standard-headers", "json-schema-ref-no-deref");
  profile.configure("");
  profile.write(
      profile.root / "client.sh",
      R"(printf 'plugins.mcp.servers.a.url = "%s"' "$1" > profile/cowork-host/config.toml; cowork-host connectors refresh)");
  const Run run = profile.run_other(
      tool("node"), {"--import", peers_folder() / "loopback-only.mjs", "--import", peers_folder() / "older-node.mjs",
                     peer("conformance"), "client", "--command", "sh client.sh", "--scenario", scenario});
  CAPTURE(scenario, run.out, run.errors);
  CHECK(run.status == 0);
  CHECK_THAT(run.out + run.errors, says("PASSED"));
}

}  // namespace cowork::test
