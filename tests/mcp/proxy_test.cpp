#include "net/proxy.hpp"

#include <Poco/Net/ServerSocket.h>

#include <future>

#include "mcp/connectors.hpp"
#include "support/mock_http.hpp"
#include "support/sockets.hpp"

namespace cowork::test {
namespace {

constexpr std::string_view card = R"({"name": "Far away", "skills": []})";

/// Takes one CONNECT and joins it to `port` on loopback, whatever it asks for. Returns its head.
std::string tunnel_once(Poco::Net::ServerSocket &listening, uint16_t port) {
  if (!listening.poll({20, 0}, Poco::Net::Socket::SELECT_READ)) return {};
  std::array ends = {listening.acceptConnection(), connect_to(port)};
  std::string head;
  for (char c = 0; !head.ends_with("\r\n\r\n") && ends[0].receiveBytes(&c, 1) == 1;) head += c;
  send_text(ends[0], "HTTP/1.1 200 Connection established\r\n\r\n");
  std::array<char, 4096> buffer{};
  for (size_t from = 0;; from = 1 - from) {
    if (!ends.at(from).poll({0, 2000}, Poco::Net::Socket::SELECT_READ)) continue;
    const ssize_t count = recv(ends.at(from).impl()->sockfd(), buffer.data(), buffer.size(), 0);
    if (count <= 0) return head;
    send(ends.at(1 - from).impl()->sockfd(), buffer.data(), static_cast<size_t>(count), MSG_NOSIGNAL);
  }
}

}  // namespace

TEST_CASE("an http request goes through HTTP_PROXY with its sign-in") {
  const MockHttp proxy([](const Heard &heard) {
    return heard.header("proxy-authorization") == "Basic bWU6cEBzcw==" ? Said{.body = std::string(card)} : Said{407};
  });
  TestProfile profile;
  const Args show = {"agent-card", "show", "http://agent.invalid/card.json"};
  profile.environment["HTTP_PROXY"] = replace_all(proxy.url(""), "//", "//me:p%40ss@");
  CHECK_THAT(profile.run(show).out, says("Far away"));
  CHECK(proxy.heard().at(0).target == "http://agent.invalid/card.json");
  profile.environment["HTTP_PROXY"] = replace_all(proxy.url(""), "//", "//me:CANARY@");
  CHECK_THAT(profile.run(show).errors, says("the proxy in HTTP_PROXY answered HTTP 407") && !says("CANARY"));
}

TEST_CASE("an https request is tunnelled through HTTPS_PROXY and still verified") {
  TestProfile profile;
  const MockHttp server([](const Heard &) { return Said{.body = std::string(card)}; },
                        make_identity(profile, "DNS:agent.invalid"));
  Poco::Net::ServerSocket listening(Poco::Net::SocketAddress("127.0.0.1", 0));
  profile.environment["https_proxy"] = concat("127.0.0.1:", listening.address().port());
  profile.environment["SSL_CERT_FILE"] = profile.root / "cert.pem";
  const std::string host = GENERATE("agent.invalid", "other.invalid");
  auto head =
      std::async(std::launch::async, [&] { return tunnel_once(listening, WebAddress::parse(server.url()).port); });
  const Run run = profile.run({"agent-card", "show", concat("https://", host, "/card.json")});
  CHECK_THAT(run.out + run.errors, says(host == "agent.invalid" ? "Far away" : "for another host name"));
  CHECK(head.get().starts_with("CONNECT " + host + ":443 HTTP/1.1"));
}

TEST_CASE("loopback and the hosts in NO_PROXY are reached directly") {
  setenv("https_proxy", "http://proxy.invalid:3128", 1);
  setenv("no_proxy", ".corp.invalid, exact.invalid:8443,10.1.0.0/16,[fd00::1]", 1);
  for (const auto *host : {"localhost", "127.0.0.2", "[::1]", "corp.invalid", "a.Corp.invalid", "exact.invalid:8443",
                           "10.1.2.3", "[fd00::1]"})
    CHECK_FALSE(proxy_for(WebAddress::parse(concat("https://", host))).has_value());
  for (const auto *host : {"notcorp.invalid", "exact.invalid", "10.2.0.1"})
    CHECK(proxy_for(WebAddress::parse(concat("https://", host))).value().address.port == 3128);
  setenv("https_proxy", "socks5://proxy.invalid", 1);
  CHECK_THROWS_WITH(proxy_for(WebAddress::parse("https://a.invalid")),
                    says("https_proxy names no proxy that can be used"));
  unsetenv("https_proxy");
  unsetenv("no_proxy");
}

}  // namespace cowork::test
