#include <csignal>
#include <thread>

#include "base/text.hpp"
#include "bench/suites.hpp"
#include "support/cowork_database.hpp"
#include "support/sockets.hpp"

namespace cowork::bench {
namespace {

using test::card_path;
using test::request;

double requests_per_second(const TestProfile &profile, uint16_t port, int connections, const std::string &header,
                           std::string_view path = card_path) {
  const std::string report = profile
                                 .run_other(test::tool("wrk"), {"-t1", concat("-c", connections), "-d1s", "-H", header,
                                                                concat("http://127.0.0.1:", port, path)})
                                 .out;
  if (contains(report, "Socket errors") || contains(report, "Non-2xx") || !contains(report, "Requests/sec:"))
    throw Error("wrk saw errors: ", report);
  return std::stod(report.substr(report.find("Requests/sec:") + 13));
}

Launch nginx_launch(const TestProfile &profile, uint16_t port) {
  std::filesystem::permissions(profile.root, std::filesystem::perms::others_exec, std::filesystem::perm_options::add);
  if (profile.shell("chmod -R a+rX www && gzip -k www/.well-known/agent-card.json").status != 0)
    throw Error("gzip failed");
  std::string config = concat(
      "daemon off; worker_processes auto; pid nginx.pid; error_log stderr; events { worker_connections 2000; }\n",
      "http { access_log off; sendfile on; tcp_nopush on; open_file_cache max=10; keepalive_requests 100000000; "
      "gzip_static on;\n");
  for (const auto *kind : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"})
    config += concat(kind, "_temp_path temp;\n");
  profile.write("../nginx.conf",
                concat(config, "server { listen 127.0.0.1:", port, "; root www; default_type application/json; } }"));
  return profile.launch_other(test::tool("nginx"), {"-p", profile.root, "-c", "nginx.conf"});
}

void compare_rates(Scorecard &scores, const TestProfile &profile, uint16_t ours) {
  const Path file = profile.write(concat("../www", card_path), request(ours).body);
  const uint16_t sdk = test::free_port();
  const test::Running sdk_server(
      profile.launch_other(test::tool("node"), {test::peers_folder() / "a2a-server.mjs", file, concat(sdk)}));
  test::eventually([&] { return test::is_listening(sdk); });
  const uint16_t nginx = test::free_port();
  const test::Running nginx_server(nginx_launch(profile, nginx));
  test::eventually([&] { return test::is_listening(nginx); });

  Scorecard::note("The served card, in KB", static_cast<double>(request(ours).body.size()) / 1000);
  for (const std::string_view kind : {"plain", "gzip", "304"}) {
    for (const int connections : {16, 200}) {
      const auto rate_of = [&](uint16_t port) {
        const std::string header = kind == "304" ? "If-None-Match: " + request(port).header("ETag")
                                                 : concat("Accept-Encoding: ", kind == "gzip" ? kind : "identity");
        if (request(port, "GET", card_path, header + "\r\n").status != (kind == "304" ? 304 : 200))
          throw Error("wrong status on port ", port);
        return requests_per_second(profile, port, connections, header);
      };
      std::array<std::vector<double>, 3> rates;
      for (int round = 0; round < 5; ++round) {
        for (size_t i = 0; i < rates.size(); ++i) rates.at(i).push_back(rate_of(std::array{ours, sdk, nginx}.at(i)));
      }
      const std::string what = concat("`serve`, ", kind, ", ", connections, " connections, ");
      Scorecard::note(what + "requests a second", median(rates[0]));
      scores.at_least(what + "against the SDK", median(rates[0]) / median(rates[1]), 10);
      scores.at_least(what + "against nginx", median(rates[0]) / median(rates[2]), 0.7);
    }
  }
}

double answer_beside_stalled_ms(uint16_t port) {
  std::vector<Poco::Net::StreamSocket> stalled;
  for (int i = 0; i < 500; ++i) {
    stalled.push_back(test::connect_to(port));
    if (i % 3 == 1) test::send_text(stalled.back(), "HEAD / HTTP/1.1\r\n\r\n");
  }
  double slowest_ms = 0;
  for (const char byte : std::string_view("GET ")) {
    for (size_t i = 2; i < stalled.size(); i += 3) test::send_text(stalled[i], {&byte, 1});
    const auto start = Clock::now();
    if (request(port).status != 200) throw Error("no card beside stalled connections");
    slowest_ms = std::max(slowest_ms, milliseconds_since(start));
    std::this_thread::sleep_for(1s);
  }
  return slowest_ms;
}

double time_until_served_ms(uint16_t port, std::string_view text, const std::function<void()> &change) {
  const auto start = Clock::now();
  change();
  if (!test::eventually([&] { return contains(request(port).body, text); })) throw Error(text, " never showed");
  return milliseconds_since(start);
}

/// Over a span that takes in one of its full looks at every file.
double idle_percent(const test::Server &server) {
  constexpr auto span = 30s;
  std::this_thread::sleep_for(2s);
  const double before = processor_seconds(server.process.pid());
  std::this_thread::sleep_for(span);
  return 100 * (processor_seconds(server.process.pid()) - before) / std::chrono::duration<double>(span).count();
}

void measure_freshness(Scorecard &scores, const Size &size, unsigned seed) {
  const TestProfile profile;
  generate_profile(profile, size, seed);
  profile.run({"agent-card", "keygen"});
  profile.run({"agent-card", "publish", "on"});
  const test::Server server(profile);
  const std::string what = concat("`serve`, ", size.name, " profile, ");
  for (const auto path : {card_path, std::string_view("/"), std::string_view("/.well-known/jwks.json")}) {
    Scorecard::note(concat(what, '`', path, "` with gzip, requests a second"),
                    requests_per_second(profile, server.port, 16, "Accept-Encoding: gzip", path));
  }
  if (size.name == large.name) scores.at_most(what + "idle, in % of a core", idle_percent(server), 0.5);
  double slowest_ms = 0;
  for (int i = 0; i < 5; ++i) {
    slowest_ms = std::max(slowest_ms, time_until_served_ms(server.port, concat("Does new", i), [&] {
                            profile.add_skill(concat("new", i), R"("priority": 1)");
                          }));
  }
  scores.at_most(what + "a new skill shows after, in ms", slowest_ms, 1000);
}

void measure_live_change(Scorecard &scores) {
  const TestProfile profile;
  profile.configure(concat("[plugins.mcp.servers.a]\ncommand = '", test::build_folder(),
                           "/tests/mock-mcp'\nargs = ['plain', 'log']"));
  profile.run({"agent-card", "publish", "on"});
  const test::Server server(profile, {"--live"});
  time_until_served_ms(server.port, "\"live\"", [] {});
  scores.at_most("`serve --live`, a new tool shows after, in ms",
                 time_until_served_ms(server.port, "brand_new",
                                      [&] { profile.write("cowork-host/log.tools", R"([{"name": "brand_new"}])"); }),
                 2000);
}

double growth_under_edits_mb(const TestProfile &profile, const test::Server &server) {
  const test::CoworkDatabase database(profile);
  const std::jthread editor([&](const std::stop_token &stop) {
    for (int i = 0; !stop.stop_requested(); ++i, std::this_thread::sleep_for(50ms)) {
      profile.add_skill("edited", concat("\"name\": \"edit ", i, '"'));
      database.execute(concat("UPDATE tasks SET updated_at = ", i, " WHERE rowid = 1"));
    }
  });
  const auto memory_after = [&](int seconds) {
    for (int i = 0; i < seconds; ++i) requests_per_second(profile, server.port, 16, "Accept: */*");
    return status_megabytes(server.process.pid(), "VmRSS");
  };
  const double settled = memory_after(8);
  return memory_after(12) - settled;
}

}  // namespace

void server_suite(Scorecard &scores, unsigned seed) {
  const TestProfile profile;
  copy_real_profile(profile);
  profile.run({"agent-card", "publish", "on"});
  test::Server server(profile);
  compare_rates(scores, profile, server.port);
  scores.at_most("`serve`, a GET beside 500 stalled connections, in ms", answer_beside_stalled_ms(server.port), 1000);
  scores.at_most("`serve`, growth in 12 s of load and edits, in MB", growth_under_edits_mb(profile, server), 1);
  scores.at_most("`serve`, peak memory in all of that, in MB", status_megabytes(server.process.pid(), "VmHWM"), 40);
  const auto idle = test::connect_to(server.port);
  const auto start = Clock::now();
  server.finish(SIGTERM);
  scores.at_most("`serve`, stopping, in ms", milliseconds_since(start), 1000);
  for (const Size &size : {small, usual, large}) measure_freshness(scores, size, seed);
  measure_live_change(scores);
}

}  // namespace cowork::bench
