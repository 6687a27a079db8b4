#include <algorithm>

#include "base/parallel.hpp"
#include "bench/suites.hpp"

namespace cowork::bench {
namespace {

Path peer(std::string_view name) { return test::peers_folder() / "node_modules/.bin" / name; }

Path server_program(size_t index) { return peer(index % 2 == 0 ? "mcp-server-everything" : "mcp-server-memory"); }

void configure_servers(const TestProfile &profile, size_t count) {
  std::string config;
  for (size_t i = 0; i < count; ++i)
    config += concat("plugins.mcp.servers.s", i, ".command = '", server_program(i), "'\n");
  profile.configure(config);
}

/// The floor: all are started at once with their requests already waiting, and nothing is parsed.
double servers_own_time(const TestProfile &profile, size_t count) {
  const auto start = Clock::now();
  std::vector<double> answered(count);
  side_by_side(count, count, [&](size_t i) {
    test::Running server(profile.launch_other(server_program(i), {}));
    server.process.write(
        R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"floor","version":"1"}}})"
        "\n"
        R"({"jsonrpc":"2.0","method":"notifications/initialized"})"
        "\n"
        R"({"jsonrpc":"2.0","id":2,"method":"tools/list"})"
        "\n");
    server.await_output("inputSchema");
    answered[i] = milliseconds_since(start);
  });
  return *std::max_element(answered.begin(), answered.end());
}

}  // namespace

void refresh_suite(Scorecard &scores, unsigned /*seed*/) {
  const TestProfile profile;
  const Launch refresh = profile.launch({"connectors", "refresh"});
  const auto against_the_inspector = [&](const Path &server) {
    profile.configure(concat("plugins.mcp.servers.s.command = '", server, "'"));
    Launch inspector = profile.launch_other(peer("mcp-inspector-cli"), {"--cli", server, "--method", "tools/list"});
    // It looks for its own package.json relative to the working folder.
    inspector.folder = test::peers_folder() / "node_modules/@modelcontextprotocol/inspector-cli/build";
    const auto times = median_times({{refresh}, {inspector}}, 7);
    return times[0] / times[1];
  };
  scores.at_most("Refreshing one server, against the MCP Inspector's CLI", against_the_inspector(server_program(0)),
                 0.5);
  scores.at_most("The same for a server that ends at once", against_the_inspector(server_program(1)), 0.5);

  constexpr size_t count = 12;
  configure_servers(profile, count);
  std::vector<double> ratios;
  double peak = 0;
  for (int round = 0; round < 5; ++round) {
    const double floor_ms = servers_own_time(profile, count);
    const auto start = Clock::now();
    Subprocess ours(refresh);
    while (ours.read(10ms)) peak = std::max(peak, status_megabytes(ours.pid(), "VmHWM"));
    if (ours.exit_code() != 0) throw Error("connectors refresh failed: ", ours.errors());
    ratios.push_back(milliseconds_since(start) / floor_ms);
  }
  scores.at_most("Refreshing twelve, against the servers' own time", median(ratios), 1.15);
  scores.at_most("Refreshing twelve, our peak memory, in MB", peak, 30);
}

}  // namespace cowork::bench
