#include <algorithm>
#include <csignal>

#include "mcp/connectors.hpp"
#include "support/mock_http.hpp"

namespace cowork::test {
namespace {

Said reply_to(const Heard &heard, std::string_view result) {
  return {.body =
              concat(R"({"jsonrpc": "2.0", "id": )", compact_json(heard.body["id"]), R"(, "result": )", result, '}')};
}

Said as_events(std::string body) {
  return {.body = std::move(body), .headers = {{"Content-Type", "text/event-stream"}}, .byte_by_byte = true};
}

/// A server of the handshake era that insists on its session.
Said with_session(const Heard &heard) {
  const auto method = heard.body["method"].text();
  if (method == "initialize") {
    Said said = reply_to(heard, R"({"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}})");
    said.headers["Mcp-Session-Id"] = "s1";
    return said;
  }
  if (heard.header("mcp-session-id") != "s1" || heard.header("mcp-protocol-version") != "2025-06-18") {
    return {400,
            R"({"jsonrpc": "2.0", "id": "server-error", "error": {"code": -32600, "message": "Missing session"}})"};
  }
  return method == "tools/list" ? reply_to(heard, R"({"tools": [{"name": "remote"}]})") : Said{202};
}

Run refresh(const TestProfile &profile, const std::string &url, std::string_view more = "") {
  profile.configure(concat("[plugins.mcp.servers.a]\nurl = '", url, "'\n", more));
  return profile.run({"connectors", "refresh"});
}

std::string listed(const TestProfile &profile) { return each(first_connector(profile)["tools"], "name"); }

}  // namespace

TEST_CASE("a probe refused at the HTTP level means the handshake", "[threads]") {
  const bool plain_404 = GENERATE(true, false);
  const MockHttp mock([&](const Heard &heard) {
    return plain_404 && heard.body["method"].string() == "server/discover" ? Said{404, "<html>no session</html>"}
                                                                           : with_session(heard);
  });
  const TestProfile profile;
  CHECK(refresh(profile, mock.url()).status == 0);
  CHECK(listed(profile) == "remote");
  std::string sequence;
  for (const Heard &heard : mock.heard()) sequence += concat(heard.body["method"].text_or(heard.method), ' ');
  CHECK(sequence.starts_with("server/discover initialize notifications/initialized tools/list "));
}

TEST_CASE("legal SSE is read however it is cut and a cut stream is resumed", "[threads]") {
  const std::string end = GENERATE("\r\n", "\r", "\n");
  const bool cut = GENERATE(true, false);
  std::string rest;
  const MockHttp mock([&](const Heard &heard) {
    if (heard.header("last-event-id") == "7") return as_events(rest);
    Said said = with_session(heard);
    if (heard.body["method"].string() != "tools/list") return said;
    rest = concat(": note", end, "data: ", replace_all(said.body, ", \"result", concat(',', end, "data:\"result")), end,
                  end);
    return as_events(concat("id: 7", end, "retry: 10", end, "data:", end, end, cut ? "id: 8" + end : rest));
  });
  const TestProfile profile;
  CHECK(refresh(profile, mock.url()).status == 0);
  CHECK(listed(profile) == "remote");
}

TEST_CASE("a server is listed behind a relative redirect or an early hint or the wrong label") {
  const MockHttp mock([](const Heard &heard) {
    if (heard.target == "/old/moved") return Said{307, "", {{"Location", "../mcp"}}};
    if (heard.method == "GET" || heard.header("accept-encoding") != "identity") return Said{405};
    Said said = heard.target == "/mcp" || heard.target == "/hints" ? with_session(heard) : Said{404};
    said.after_early_hint = heard.target == "/hints";
    return said;
  });
  const auto [type, path] =
      GENERATE(table<std::string, std::string>({{"http", "/old/moved"}, {"http", "/hints"}, {"sse", "/mcp"}}));
  const TestProfile profile;
  profile.write(".mcp.json",
                concat(R"({"mcpServers": {"a": {"type": ")", type, R"(", "url": ")", mock.url(path), "\"}}}"));
  profile.configure("plugins.mcp.import = ['../.mcp.json']");
  CHECK_THAT(profile.run({"connectors", "refresh"}).out, says("1 tool"));
}

TEST_CASE("a placeholder is never sent to a remote server and an optional header is left out") {
  const MockHttp mock(with_session);
  const TestProfile profile;
  profile.write(".mcp.json", concat(R"({"mcpServers": {"a": {"type": "http", "headers": {"K": "${UNSET}"}, "url": ")",
                                    mock.url(), "\"}}}"));
  profile.configure("plugins.mcp.import = ['../.mcp.json']");
  CHECK_THAT(profile.run({"connectors", "refresh"}).out, says("UNSET, which is not set"));
  CHECK(mock.heard().empty());
  profile.write("codex.toml", concat("mcp_servers.a = {env_http_headers.K = 'UNSET', url = '", mock.url(), "'}"));
  profile.configure("plugins.mcp.import = ['../codex.toml']");
  CHECK_THAT(profile.run({"connectors", "refresh"}).errors, says("UNSET is not set, so its header is left out"));
  CHECK(listed(profile) == "remote");
}

TEST_CASE("a missing TLS module is named at once") {
  const MockHttp mock(with_session);
  const TestProfile profile;
  for (const auto *part : {"bin", "lib"})
    std::filesystem::copy(build_folder() / part, profile.root / part, std::filesystem::copy_options::recursive);
  std::filesystem::remove(profile.root / "lib/cowork-host/tls.so");
  profile.write(".mcp.json", concat(R"({"mcpServers": {"a": {"type": ")", GENERATE("sse", "http"), R"(", "url": ")",
                                    replace_all(mock.url(), "http:", "https:"), "\"}}}"));
  profile.configure("plugins.mcp.import = ['../.mcp.json']");
  CHECK_THAT(profile.run_other(profile.root / "bin/cowork-host", {"connectors", "refresh"}).out,
             says("tls.so, which cannot be loaded"));
}

TEST_CASE("the stateless era is spoken over HTTP") {
  bool refused_once = false;
  const MockHttp mock([&](const Heard &heard) {
    if (heard.header("mcp-method") != heard.body["method"].text() ||
        heard.header("mcp-protocol-version") != "2026-07-28")
      return Said{500};
    if (!std::exchange(refused_once, true))
      return Said{400, R"({"error": {"code": -32022, "data": {"supported": ["2026-07-28"]}}})"};
    return reply_to(heard, R"({"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}, "tools": [
        {"name": "sound", "inputSchema": {"properties": {"a": {"type": "string", "x-mcp-header": "A"}}}},
        {"name": "unsound", "inputSchema": {"properties": {"a": {"type": "object", "x-mcp-header": "A"}}}}]})");
  });
  const TestProfile profile;
  CHECK_THAT(refresh(profile, mock.url()).errors, says("unsound has a malformed x-mcp-header"));
  CHECK(listed(profile) == "sound");
}

TEST_CASE("a token is expanded or named and a refusal keeps the list") {
  const MockHttp mock([](const Heard &heard) {
    return heard.header("authorization") == "Bearer CANARY" ? with_session(heard) : Said{401};
  });
  TestProfile profile;
  const std::string header = "headers.Authorization = 'Bearer ${TOKEN}'";
  CHECK_THAT(refresh(profile, mock.url(), header).out, says("environment variable TOKEN, which is not set"));
  CHECK(mock.heard().empty());
  profile.environment["TOKEN"] = "CANARY";
  CHECK(refresh(profile, mock.url(), header).status == 0);
  profile.environment["TOKEN"] = "expired";
  CHECK(refresh(profile, mock.url(), header).status == 1);
  CHECK(each(profile.json({"connectors", "list", "--json"}), "state") == "needs authorization");
  CHECK(listed(profile) == "remote");
}

TEST_CASE("a refused notice stream or a lost session does not drop a working server", "[threads]") {
  bool lost_once = false;
  const MockHttp mock([&](const Heard &heard) {
    if (heard.method == "GET") return Said{403};
    return heard.body["method"].string() == "tools/list" && !std::exchange(lost_once, true) ? Said{404}
                                                                                            : with_session(heard);
  });
  const TestProfile profile;
  CHECK(refresh(profile, mock.url()).status == 0);
  Running watcher(profile.launch({"connectors", "watch"}));
  REQUIRE(eventually([&] { return std::ranges::count(mock.heard(), "GET", &Heard::method) > 0; }));
  CHECK(first_connector(profile)["toolsSource"].string() == "live");
  CHECK_THAT(watcher.finish(SIGTERM).errors, !says("warning"));
}

TEST_CASE("a server's reason for refusing the handshake is shown") {
  const MockHttp mock([](const Heard &heard) {
    return heard.method == "GET" ? Said{405}
                                 : Said{400, R"({"error": {"code": -32600, "message": "Name a workspace"}})"};
  });
  CHECK_THAT(refresh(TestProfile(), mock.url()).out, says("it said: Name a workspace"));
}

TEST_CASE("credentials never go to another origin") {
  const MockHttp other(with_session);
  const MockHttp mock([&](const Heard &heard) {
    if (heard.target == "/moved") return Said{307, "", {{"Location", "/mcp"}}};
    if (heard.target == "/away?key=CANARY") return Said{307, "", {{"Location", other.url()}}};
    if (heard.target == "/sse")
      return heard.method == "GET" ? as_events("event: endpoint\ndata: " + other.url() + "\n\n") : Said{405};
    return with_session(heard);
  });
  const TestProfile profile;
  CHECK(refresh(profile, mock.url("/moved")).status == 0);
  for (const auto *path : {"/away?key=CANARY", "/sse"}) {
    CHECK_THAT(refresh(profile, mock.url(path), "headers.X-Key = 'CANARY'").out,
               says("another origin") && !says("CANARY"));
  }
  CHECK(other.heard().empty());
}

TEST_CASE("certificates and host names are verified") {
  TestProfile profile;
  const std::string name = GENERATE("IP:127.0.0.1", "DNS:other.example");
  const MockHttp mock(with_session, make_identity(profile, name));
  CHECK_THAT(refresh(profile, mock.url()).out, says("not trusted"));
  CHECK_THAT(profile.run({"agent-card", "show", mock.url()}).errors, says("not trusted"));
  CHECK(mock.heard().empty());
  profile.environment["SSL_CERT_FILE"] = profile.root / "cert.pem";
  CHECK_THAT(refresh(profile, mock.url()).out, says(name.starts_with("IP") ? "refreshed" : "for another host name"));
}

}  // namespace cowork::test
