#include <Poco/InflatingStream.h>
#include <Poco/StreamCopier.h>
#include <sys/resource.h>

#include <csignal>
#include <sstream>
#include <thread>

#include "base/parallel.hpp"
#include "support/catch.hpp"
#include "support/cowork_database.hpp"
#include "support/sockets.hpp"

namespace cowork::test {
namespace {

struct Published : TestProfile {
  Published() { REQUIRE(run({"agent-card", "publish", "on"}).status == 0); }
};

bool comes_to_say(const Server &server, std::string_view text) {
  return eventually([&] { return contains(request(server.port).body, text); });
}

/// Those whose target has `part` in its name, such as "memfd:", which holds a large answer.
size_t open_descriptors(const Server &server, std::string_view part = "") {
  size_t count = 0;
  std::error_code closed_meanwhile;
  for (const auto &entry : std::filesystem::directory_iterator(concat("/proc/", server.process.pid(), "/fd"))) {
    count += contains(std::filesystem::read_symlink(entry, closed_meanwhile).native(), part) ? 1U : 0U;
  }
  return count;
}

}  // namespace

TEST_CASE("the server obeys the switch on the very next request", "[threads]") {
  const TestProfile profile;
  profile.add_skill("private");
  Server server(profile);
  for (const auto *method : {"GET", "POST", "OPTIONS"}) {
    for (const auto path : {card_path, std::string_view("/")})
      CHECK(request(server.port, method, path).body == R"({"error":"Not Found"})");
  }
  for (int i = 0; i < 3; ++i) {
    CHECK_THAT(profile.run({"agent-card", "publish", "on"}).out,
               says(server.url) && says("web page") && !says("cowork-host serve"));
    CHECK(json(request(server.port).body) == json(profile.card()));
    profile.run({"agent-card", "publish", "off"});
    CHECK(request(server.port).status == 404);
  }
  for (const auto *damaged : {R"({"format":1,"publishAgentCard":tr)", R"({"format":1,"publishAgentCard":"true"})",
                              R"({"format":2,"publishAgentCard":true})"}) {
    profile.write("cowork-host/state/publish.json", damaged);
    CHECK(request(server.port).status == 404);
  }
  CHECK(server.finish(GENERATE(SIGINT, SIGTERM)).status == 0);
  CHECK_THAT(profile.run({"agent-card", "publish", "status"}).out,
             says("Publishing is off") && says("cowork-host serve"));
}

TEST_CASE("a request that is repeated on one connection gets the current answer each time", "[threads]") {
  const Published profile;
  const Server server(profile);
  auto socket = connect_to(server.port);
  const auto heads_for = [&](const std::string &requests, size_t count = 1) {
    send_text(socket, requests);
    std::string heads;
    for (char byte = 0; count > 0 && socket.receiveBytes(&byte, 1) == 1;)
      count -= (heads += byte).ends_with("\r\n\r\n") ? 1U : 0U;
    return Answer{std::stoi(heads.substr(9, 3)), heads};
  };
  const std::string card = concat("HEAD ", card_path, " HTTP/1.1\r\nHost: a\r\n\r\n");
  const std::string other = "HEAD /other HTTP/1.1\r\nHost: a\r\n\r\n";
  const std::string tag = heads_for(card).header("ETag");
  CHECK(heads_for(card).header("ETag") == tag);
  profile.add_skill("added");
  CHECK(eventually([&] { return heads_for(card).header("ETag") != tag; }));
  profile.run({"agent-card", "publish", "off"});
  CHECK(heads_for(card).status == 404);
  profile.run({"agent-card", "publish", "on"});
  CHECK(heads_for(card).status == 200);
  for (int round = 0; round < 3; ++round)
    CHECK_THAT(heads_for(card + other, 2).head, says("HTTP/1.1 200") && says("HTTP/1.1 404"));
  CHECK(heads_for(other).status == 404);
}

TEST_CASE("a client that repeats its request and reads nothing holds up nobody and loses no byte", "[threads]") {
  const Published profile;
  const Server server(profile);
  const std::string card = request(server.port).body;
  const std::string asking = concat("GET ", card_path, " HTTP/1.1\r\nHost: a\r\n\r\n");
  auto slow = connect_to(server.port);
  // Far more than the system buffers.
  const size_t repeats = 12 * limits::mib / card.size();
  for (size_t i = 0; i < repeats; ++i, std::this_thread::sleep_for(3ms)) send_text(slow, asking);

  auto other = connect_to(server.port);
  for (int i = 0; i < 5; ++i) {
    send_text(other, asking);
    std::string answer;
    for (std::array<char, 16384> piece{}; !answer.ends_with(card);) {
      const int count = other.receiveBytes(piece.data(), piece.size());
      REQUIRE(count > 0);
      answer.append(piece.data(), static_cast<size_t>(count));
    }
  }
  send_text(slow, "HEAD /last HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n");
  const std::string heads = replace_all(read_to_end(slow), "\r\n\r\n" + card + "HTTP/1.1 ", "\x01");
  CHECK(static_cast<size_t>(std::ranges::count(heads, '\x01')) == repeats);
}

TEST_CASE("publishing fails if it cannot be stored and turns off despite a broken config") {
  const Published profile;
  profile.configure("[");
  CHECK_THAT(profile.run({"agent-card", "publish", "off"}).errors, says("publishing is off now"));
  profile.configure("");
  CHECK(profile.json({"agent-card", "publish", "status", "--json"})["publishAgentCard"].is_false());
  CHECK(profile.run({"agent-card", "publish", "on", "--state-dir", profile.write("a-file", "")}).status == 2);
}

TEST_CASE("off and status speak of CoWork's own Control Plane") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  CHECK_THAT(profile.run({"agent-card", "publish", "off"}).out, !says("Control Plane"));
  database.set("controlplane", R"({"publishAgentCard": true})");
  CHECK_THAT(profile.run({"agent-card", "publish", "off"}).out, says("Control Plane has publishing on"));
  database.set("controlplane", "{}", Seal::keychain);
  CHECK_THAT(profile.run({"agent-card", "publish", "status"}).out, says("cannot be read"));
}

TEST_CASE("a browser gets pages and keeps none", "[threads]") {
  const Published profile;
  Server server(profile);
  const auto browse = [&] { return request(server.port, "GET", "/", "Accept: text/html,*/*;q=0.8\r\n"); };
  CHECK(browse().header("Cache-Control") == "no-cache");
  CHECK_THAT(browse().body, says(concat("href=\".", card_path, '"')));
  profile.configure("[");
  CHECK(eventually([&] { return browse().status == 503; }));
  CHECK_THAT(browse().body, says("<h1>The card is not available") && !says("config.toml"));
  profile.configure("");
  profile.run({"agent-card", "publish", "off"});
  CHECK(browse().status == 404);
  CHECK_THAT(browse().head + browse().body, says("text/html") && says("<h1>Nothing is published here"));
}

TEST_CASE("the card is served with its headers and conditions", "[threads]") {
  const Published profile;
  Server server(profile);
  const Answer card = request(server.port, "GET", concat(card_path, "?x=%zz"));
  CHECK_THAT(card.head, says("200 OK") && says("Content-Type: application/json\r\n") &&
                            says("Cache-Control: max-age=300") && says("Access-Control-Allow-Origin: *") &&
                            says("nosniff") && says("Vary: Accept-Encoding") && says("Date: "));
  const Answer head = request(server.port, "HEAD");
  CHECK(head.body.empty());
  CHECK(head.header("Content-Length") == concat(card.body.size()));

  const auto status_with = [&](const std::string &lines) {
    return request(server.port, "GET", card_path, lines + "\r\n").status;
  };
  CHECK(status_with("If-None-Match: \"x\", W/" + card.header("ETag")) == 304);
  CHECK(status_with("If-Modified-Since: " + card.header("Last-Modified")) == 304);
  CHECK(status_with("If-Match: \"x\", " + card.header("ETag")) == 200);
  CHECK(status_with("If-Match: W/" + card.header("ETag")) == 412);
  CHECK(status_with("If-Match: \"x\"") == 412);
  CHECK(status_with("If-Unmodified-Since: Mon, 01 Jan 2001 00:00:00 GMT") == 412);
  CHECK(status_with("If-Modified-Since: Mon, 01 Jan 2001 00:00:00 GMT") == 200);
  CHECK(status_with("If-None-Match: \"x\"\r\nIf-Modified-Since: " + card.header("Last-Modified")) == 200);

  std::istringstream packed(request(server.port, "GET", card_path, "accept-encoding: br, GZIP;q=0.5\r\n").body);
  Poco::InflatingInputStream inflater(packed, Poco::InflatingStreamBuf::STREAM_GZIP);
  std::string unpacked;
  Poco::StreamCopier::copyToString(inflater, unpacked);
  CHECK(unpacked == card.body);
  CHECK(request(server.port, "GET", card_path, "Accept-Encoding: gzip;q=0\r\n").body == card.body);

  CHECK_THAT(request(server.port, "OPTIONS").head, says("405") && says("Allow: GET, HEAD") && says("no-store"));
  CHECK(request(server.port, "GET", "/.well-known/agent%2Dcard.json").status == 404);
  CHECK(request(server.port, "GET", "/.well-known/jwks.json").status == 404);
  CHECK(request(server.port, "GET", "/").header("Content-Type") == "text/html; charset=utf-8");
  profile.configure("server.cors_preflight = true");
  CHECK(eventually(
      [&] { return contains(request(server.port, "OPTIONS").header("Access-Control-Allow-Headers"), "A2A-Version"); }));
  CHECK(server.finish(SIGTERM).status == 0);
}

TEST_CASE("changes show with no restart and the ETag follows the bytes", "[threads]") {
  const Published profile;
  const Json jwks = profile.json({"agent-card", "keygen"});
  const CoworkDatabase database(profile);
  Server server(profile);
  CHECK(json(request(server.port, "GET", "/.well-known/jwks.json").body) == json(jwks));
  const std::string first_tag = request(server.port).header("ETag");
  profile.add_skill("hidden", R"("enabled": false)");
  profile.configure("server.cors_preflight = true");
  REQUIRE(eventually([&] { return request(server.port, "OPTIONS").status == 204; }));
  CHECK(request(server.port).header("ETag") == first_tag);

  profile.add_skill("fresh");
  CHECK(comes_to_say(server, "Does fresh"));
  CHECK(request(server.port).header("ETag") != first_tag);
  database.set("llm", R"({"modelKey": "brand-new"})");
  CHECK(comes_to_say(server, "brand-new"));
  profile.write("model-metadata-cache.json",
                R"({"models": {"brand-new": {"provider": "anthropic", "input": 77, "output": 1}}})");
  CHECK(comes_to_say(server, R"("inputPer1M":77)"));

  for (const auto *broken : {"[card", "plugins.skills.dirs = ['missing']"}) {
    profile.configure(broken);
    CHECK(eventually([&] { return request(server.port).status == 503; }));
    profile.configure("card.name = 'Mended'");
    CHECK(comes_to_say(server, "Mended"));
  }
  const std::string errors = server.finish(SIGTERM).errors;
  CHECK(errors.find("not valid TOML") != std::string::npos);
  CHECK(errors.find("not valid TOML") == errors.rfind("not valid TOML"));
}

TEST_CASE("a server picks up plugins and no request waits for a hanging one", "[threads]") {
  const Published profile;
  profile.configure("plugins.stuck.timeout_s = 600");
  const Path stuck = profile.add_actor("stuck", extension_members("stuck"), "hang", "{}");
  Server server(profile);
  CHECK(comes_to_say(server, "has not answered yet"));
  const Path added = profile.add_actor("added", extension_members("added"), "", R"({"edition": "first"})");
  CHECK(comes_to_say(server, R"("edition":"first")"));
  profile.add_actor("added", extension_members("added"), "", R"({"edition": "second"})");
  CHECK(comes_to_say(server, R"("edition":"second")"));
  std::filesystem::remove(added);
  CHECK(eventually([&] { return !contains(request(server.port).body, "edition"); }));
  CHECK(server.finish(SIGTERM).status == 0);
  CHECK_FALSE(group_is_running(std::stoi(contents(stuck.native() + ".group"))));
}

TEST_CASE("a busy port is an error also when another cowork-host has it") {
  const TestProfile profile;
  const Server first(profile);
  const Run second = profile.run({"serve", "--port", concat(first.port)});
  CHECK(second.status == 2);
  CHECK_THAT(second.errors, says("it is in use"));
}

TEST_CASE("stalled connections starve nobody and do not delay the stop", "[uninstrumented][linux]") {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  const Published profile;
  Server server(profile);
  // More than it has threads for, so the oldest must be shed.
  std::vector<Poco::Net::StreamSocket> stalled;
  for (int i = 0; i < 1200; ++i) {
    stalled.push_back(connect_to(server.port));
    if (i % 3 > 0) send_text(stalled.back(), i % 3 == 1 ? "GET /.we" : "HEAD / HTTP/1.1\r\nHost: a\r\n\r\n");
  }
  CHECK(request(server.port).status == 200);
  CHECK(server.finish(SIGTERM).status == 0);
}

TEST_CASE("a client that drips its request is cut off") {
  const TestProfile profile;
  const Server server(profile);
  auto socket = connect_to(server.port);
  send_text(socket, "GET / HTTP/1.1\r\nX: ");
  for (int i = 0; i < 60 && !socket.poll({1, 0}, Poco::Net::Socket::SELECT_READ); ++i) send_text(socket, "x");
  CHECK_THAT(read_to_end(socket), says("400 Bad Request"));
}

TEST_CASE("a bad request is refused and never disturbs the next", "[threads]") {
  const Published profile;
  Server server(profile);
  const std::string smuggled = concat("GET ", card_path, " HTTP/1.1\r\n\r\n");
  const std::string line = concat(' ', card_path, " HTTP/1.1\r\nHost: [::1]:80\r\n");
  const std::vector<std::pair<std::string, int>> cases = {
      {concat("POST", line, "Content-Length: ", smuggled.size(), "\r\n\r\n", smuggled), 405},
      {concat("GET", line, "Transfer-Encoding: chunked\r\n\r\n", smuggled), 413},
      {concat("GET", line, "Expect: 100-continue\r\nContent-Length: 99999999999\r\n\r\n"), 413},
      {concat("GET", line, "Content-Length: many\r\n\r\n"), 400},
      {concat("GET", line, "X: ", std::string(9000, 'x'), "\r\n\r\n"), 400},
      {concat("GET", line, join(std::vector(10, "X: " + std::string(5000, 'x')), "\r\n"), "\r\n\r\n"), 400},
      {smuggled, 400},
      {concat("GET", line, "Host: other\r\n\r\n"), 400},
      {"GET / HTTP/1.1\r\nHost: a b\r\n\r\n", 400},
      {concat("\r\nPUT", line, "Connection: close\r\n\r\n"), 405},
      {std::string(100, '\x16'), 400},
      {"GET / SPDY/3\r\n\r\n", 400},
  };
  for (const auto &[text, status] : cases) {
    CAPTURE(text.substr(0, 80));
    const Answer answer = send_raw(server.port, text);
    CHECK(answer.status == status);
    CHECK(parse_json(answer.body)["error"].is_string());
    CHECK(request(server.port).status == 200);
  }
  CHECK(server.finish(SIGTERM).status == 0);
}

TEST_CASE("under load and edits every answer is a whole card", "[threads][linux]") {
  const Published profile;
  const CoworkDatabase database(profile);
  Server server(profile);
  // The card and the page, each plain and packed, may have grown large enough to be kept in a file.
  const size_t descriptors = open_descriptors(server) - open_descriptors(server, "memfd:") + 4;
  std::atomic<int> broken = 0;
  std::atomic<bool> editing = true;
  side_by_side(5, 5, [&](size_t index) {
    for (int i = 0; index == 0 && i < 40; ++i, std::this_thread::sleep_for(30ms)) {
      profile.add_skill(concat('s', i));
      database.set("llm", concat(R"({"modelKey": "m)", i, "\"}"));
    }
    if (index == 0) editing = false;
    while (editing) broken += try_parse_json(request(server.port).body).value_or(Json())["skills"].is_array() ? 0 : 1;
  });
  CHECK(broken == 0);
  CHECK(eventually([&] { return json(request(server.port).body) == json(profile.card()); }));
  CHECK(eventually([&] { return open_descriptors(server) <= descriptors; }));
  CHECK(server.finish(SIGTERM).status == 0);
}

}  // namespace cowork::test
