#include <Poco/Buffer.h>
#include <Poco/Net/HTTPServerResponse.h>
#include <Poco/Net/WebSocket.h>

#include <thread>

#include "mcp/connectors.hpp"
#include "support/cowork_database.hpp"
#include "support/mock_http.hpp"

namespace cowork::test {
namespace {

using Poco::Net::WebSocket;

Run refresh(const TestProfile &profile, const std::string &members, const Args &more = {}) {
  CoworkDatabase(profile).set("mcp",
                              concat(R"({"servers": [{"id": "a", "name": "a", "enabled": true, )", members, "}]}"));
  Args args = {"connectors", "refresh"};
  args.insert(args.end(), more.begin(), more.end());
  return profile.run(args);
}

/// Logs how it was started, and then becomes the mock server.
Path add_launcher(const TestProfile &profile, const Path &name) {
  Path file = profile.write(name, concat("#!/bin/sh\nprintf '<%s>' \"$ELECTRON_RUN_AS_NODE\" \"$@\" > '", profile.root,
                                         "/started'\nexec '", build_folder(), "/tests/mock-mcp' plain /dev/null\n"));
  std::filesystem::permissions(file, std::filesystem::perms::owner_all);
  return file;
}

/// Empty for a notification.
std::string reply_to(JsonView message) {
  if (!message["id"].exists()) return {};
  const std::string_view method = message["method"].text();
  return concat(R"({"jsonrpc": "2.0", "id": )", compact_json(message["id"]),
                method == "initialize"
                    ? R"(, "result": {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}}})"
                : method == "tools/list" ? R"(, "result": {"tools": [{"name": "remote"}]}})"
                                         : R"(, "error": {"code": -32601, "message": "no"}})");
}

/// Sends each reply in two frames, and the second only once its ping is answered.
void speak_websocket(Poco::Net::HTTPServerRequest &request, Poco::Net::HTTPServerResponse &response) {
  WebSocket socket(request, response);
  const auto send = [&](std::string_view text, int kind, bool is_final) {
    socket.sendFrame(text.data(), static_cast<int>(text.size()),
                     kind | (is_final ? int{WebSocket::FRAME_FLAG_FIN} : 0));
  };
  std::vector<std::string> replies;
  Poco::Buffer<char> frame(0);
  for (int flags = 0; socket.receiveFrame(frame, flags) > 0; frame.resize(0)) {
    const bool is_pong = (flags & WebSocket::FRAME_OP_BITMASK) == WebSocket::FRAME_OP_PONG;
    if (is_pong) {
      send(replies.front().substr(9), WebSocket::FRAME_OP_CONT, true);
      replies.erase(replies.begin());
    } else {
      const Json message = parse_json({frame.begin(), frame.size()});
      if (!message["id"].exists()) continue;
      replies.push_back(reply_to(message));
    }
    if (replies.empty() || (!is_pong && replies.size() > 1)) continue;
    send(replies.front().substr(0, 9), WebSocket::FRAME_OP_TEXT, false);
    send("there?", WebSocket::FRAME_OP_PING, true);
  }
}

}  // namespace

TEST_CASE("a local connector's command and arguments are read as CoWork reads them") {
  const auto [members, started] = GENERATE(table<std::string, std::string>({
      {R"("command": " run 'a b' c\\ d \"\" ")", "<><a b><c d>"},
      {R"("command": "\"ROOT/bin/my run\" x")", "<><x>"},
      {R"("command": "ROOT/bin/my run")", "<>"},
      {R"("command": "run", "args": ["encrypted:yes"])", "<><encrypted:yes>"},
      {R"("command": "run", "args": ["${OWN}", "${OURS}", "${UNSET}", "--x=${OWN}"], "env": {"OWN": "1"})",
       "<><1><2><${UNSET}><--x=${OWN}>"},
      {R"("command": "run", "args": ["--runAsNode", "C:\\old\\connectors\\jira\\dist\\index.js"])",
       "<1><ROOT/app/resources/connectors/jira/dist/index.js>"},
      {R"("command": "/gone/CoWork OS", "args": ["/x/connectors/other/dist/index.js"])",
       "<1></x/connectors/other/dist/index.js>"},
  }));
  CAPTURE(members);
  TestProfile profile;
  profile.environment["OURS"] = "2";
  for (const auto *name : {"bin/run", "bin/my run", "bin/node"}) add_launcher(profile, profile.root / name);
  profile.write(profile.root / "app/resources/connectors/jira/dist/index.js", "");
  profile.write(profile.root / "app/resources/skills/.keep", "");
  CHECK_THAT(refresh(profile, replace_all(members, "ROOT", profile.root.native()), {"--cowork-dir", "app"}).out,
             says("2 tools"));
  CHECK(contents(profile.root / "started") == replace_all(started, "ROOT", profile.root.native()));
  CHECK(first_connector(profile)["tools"].size() == 2);
}

TEST_CASE("an SSE connector is reached at CoWork's addresses", "[threads]") {
  const std::string naming = GENERATE("never", "at once", "late");
  const bool names_an_address = naming != "never";
  const std::string event = "event: endpoint\ndata: /named\n\n";
  std::mutex mutex;
  std::string unsent = naming == "at once" ? event : ": hello\n\n";
  const MockHttp mock([&](const Heard &heard) {
    if (heard.method == "POST") {
      const std::scoped_lock lock(mutex);
      if (names_an_address && heard.target != "/named") {
        unsent += event;
        return Said{404};
      }
      if (const std::string reply = reply_to(heard.body); !reply.empty()) unsent += concat("data: ", reply, "\n\n");
      return Said{202};
    }
    return Said{.take_over = [&](Poco::Net::HTTPServerRequest & /*request*/, Poco::Net::HTTPServerResponse &response) {
      response.setChunkedTransferEncoding(true);
      for (std::ostream &out = response.send(); out; std::this_thread::sleep_for(5ms)) {
        const std::scoped_lock lock(mutex);
        out << std::exchange(unsent, ":\n") << std::flush;
      }
    }};
  });
  const TestProfile profile;
  CHECK_THAT(
      refresh(profile, concat(R"("transport": "sse", "url": ")", mock.url("/base/?v=1"),
                              R"(", "headers": {"authorization": "old"}, "auth": {"type": "bearer", "token": "a&b"})"))
          .out,
      says("1 tool"));
  CHECK(mock.heard().front().target == "/base/sse?v=1&token=a%26b");
  CHECK(mock.heard().back().target == (names_an_address ? "/named" : "/base/message?v=1"));
  CHECK(mock.heard().back().header("authorization") == "Bearer a&b");
}

TEST_CASE("a WebSocket connector is listed", "[threads]") {
  const auto [path, target, is_secure] =
      GENERATE(table<std::string, std::string, bool>({{"/api/", "/api/ws", false}, {"/ws/v1?x", "/ws/v1?x", true}}));
  TestProfile profile;
  profile.environment["SSL_CERT_FILE"] = profile.root / "cert.pem";
  const MockHttp mock([](const Heard &) { return Said{.take_over = speak_websocket}; },
                      is_secure ? make_identity(profile, "IP:127.0.0.1") : Path());
  const std::string url = is_secure ? replace_all(mock.url(path), "https", "wss") : mock.url(path);
  CHECK_THAT(refresh(profile, concat(R"("transport": "websocket", "url": ")", url,
                                     R"(", "auth": {"type": "basic", "username": "u", "password": "p"})"))
                 .out,
             says("1 tool"));
  CHECK(mock.heard().front().target == target);
  CHECK(mock.heard().front().header("authorization") == "Basic dTpw");
  CHECK(each(first_connector(profile)["tools"], "name") == "remote");
}

TEST_CASE("a WebSocket that is refused or overflows says why", "[threads]") {
  const auto [status, message] = GENERATE(table<int, std::string>(
      {{401, "needs authorization"}, {200, "HTTP 200 and opened no WebSocket"}, {101, "past the limit of 16 MiB"}}));
  const MockHttp mock([code = status](const Heard &) {
    if (code != 101) return Said{code};
    return Said{.take_over = [](Poco::Net::HTTPServerRequest &request, Poco::Net::HTTPServerResponse &response) {
      const std::string huge(17 * limits::mib, ' ');
      WebSocket(request, response).sendFrame(huge.data(), static_cast<int>(huge.size()));
    }};
  });
  const TestProfile profile;
  CHECK_THAT(refresh(profile, concat(R"("transport": "websocket", "url": ")", mock.url(), '"')).out, says(message));
}

}  // namespace cowork::test
