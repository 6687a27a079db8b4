// An MCP server on stdio that misbehaves on request: mock-mcp SCENARIO LOG.
// It appends its process id, then each method it hears, to LOG. If LOG.tools exists, that is its
// tool list, and it announces each change to it.
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iostream>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/lines.hpp"

namespace cowork {
namespace {

void send(Json message) {
  message.add("jsonrpc", "2.0");
  std::cout << compact_json(message) << '\n' << std::flush;
}

Json numbered_tools(int64_t first, int64_t count) {
  Json tools = Json::array();
  for (int64_t i = first; i < first + count; ++i) {
    tools.push(
        Json::object({{"name", concat("tool", i)}, {"annotations", Json::object({{"readOnlyHint", i % 2 == 0}})}}));
  }
  return tools;
}

class MockServer {
 public:
  MockServer(std::string scenario, const std::string &log)
      : scenario_(std::move(scenario)), tools_file_(log + ".tools"), log_(log, std::ios::app) {
    if (is("launcher") && fork() > 0) std::exit(pause());
    if (is("launcher") || is("stubborn")) std::signal(SIGTERM, SIG_IGN);
    log_ << "pid " << getpid() << '\n' << std::flush;
    if (is("banner")) std::cout << "[INFO] Server starting {\"port\": 1}\n{\"level\": \"info\"}\r\n";
    if (is("noisy")) std::cerr << std::string(limits::mib, 'e') << '\n';
    if (is("slow") || is("slow-stateless")) usleep(1'500'000);
    while (is("flood")) std::cout << std::string(limits::mib, 'x');
    while (is("chatter")) std::cout << std::string(1000, 'x') << '\n';
    if (is("leaks")) {
      std::cerr << "Error: token " << environment_variable("TOKEN") << " was refused\n";
      std::exit(3);
    }
  }

  void run() {
    LineSplitter lines(limits::mib);
    for (pollfd input{STDIN_FILENO, POLLIN, 0};;) {
      if (poll(&input, 1, 20) == 0) {
        if (listening_ && tools_text() != listed_text_) announce_change();
        continue;
      }
      std::string piece(4096, '\0');
      piece.resize(static_cast<size_t>(read(STDIN_FILENO, piece.data(), piece.size())));
      if (piece.empty()) break;
      lines.feed(piece, [&](std::string_view line) { hear(parse_json(line)); });
    }
    while (is("launcher") || is("stubborn")) pause();
    if (is("slow-exit")) {
      usleep(500'000);
      log_ << "saved\n";
    }
  }

 private:
  [[nodiscard]] bool is(std::string_view scenario) const { return scenario_ == scenario; }
  [[nodiscard]] std::string tools_text() const { return read_file(tools_file_, limits::state_bytes).value_or(""); }

  void announce_change() {
    listed_text_ = tools_text();
    send(Json::object({{"method", "notifications/tools/list_changed"}}));
  }

  void hear(const Json &message) {
    const std::string_view method = message["method"].text();
    log_ << (method.empty() ? compact_json(message) : method) << '\n' << std::flush;
    if (is("handshake-first") && !opened_ && method != "initialize") std::exit(1);
    if (is("hang") || is("stubborn") || (is("ignores-probe") && method == "server/discover")) return;
    if (method.empty() || !message["id"].exists()) return;
    if (is("slow-stateless") && method == "server/discover" && !std::exchange(opened_, true)) return;
    if (is("slow-stateless") && method == "initialize") {
      send(Json::object({{"id", message["id"]},
                         {"error", parse_json(R"({"code": -32022, "data": {"supported": ["2026-07-28"]}})")}}));
      return;
    }
    if (method == "subscriptions/listen") {
      listening_ = true;
      send(Json::object({{"method", "notifications/subscriptions/acknowledged"}}));
      return;
    }
    if (is("asks-back"))
      send(Json::object({{"id", message["id"]}, {"method", method == "initialize" ? "ping" : "roots/list"}}));
    Json result = result_for(method, message["params"]);
    const Json refusal = Json::object({{"code", -32601}, {"message", "Method not found"}});
    send(Json::object(
        {{"id", message["id"]}, {result.is_null() ? "error" : "result", result.is_null() ? refusal : result}}));
    if (is("echoes-change") && method == "tools/list") announce_change();
  }

  Json result_for(std::string_view method, JsonView params) {
    const Json capabilities = parse_json(R"({"tools": {"listChanged": true}})");
    if (is("stateless") && params["_meta"]["io.modelcontextprotocol/protocolVersion"].text() != "2026-07-28") return {};
    if (method == "server/discover" && scenario_.ends_with("stateless"))
      return Json::object({{"supportedVersions", Json::array({"2026-07-28"})}, {"capabilities", capabilities}});
    if (method == "initialize") {
      opened_ = listening_ = true;
      return Json::object(
          {{"protocolVersion", is("future") ? "2099-01-01" : "2024-11-05"}, {"capabilities", capabilities}});
    }
    return method == "tools/list" && !is("no-tools") ? page_at(params["cursor"]) : Json();
  }

  Json page_at(JsonView cursor) {
    // An empty string is a real cursor.
    if (is("pages"))
      return cursor.exists() ? Json::object({{"tools", numbered_tools(50, 4)}})
                             : Json::object({{"tools", numbered_tools(0, 50)}, {"nextCursor", ""}});
    if (is("stuck-cursor")) return Json::object({{"tools", numbered_tools(0, 8)}, {"nextCursor", "same"}});
    if (is("endless")) return Json::object({{"tools", numbered_tools(pages_, 1)}, {"nextCursor", concat(pages_++)}});
    if (is("environment")) {
      Json tools = Json::array();
      for (const auto &[name, value] : whole_environment())
        tools.push(Json::object({{"name", name.starts_with("SHOW") ? concat(name, '=', value) : name}}));
      return Json::object({{"tools", tools}});
    }
    listed_text_ = tools_text();
    return Json::object({{"tools", listed_text_.empty() ? numbered_tools(0, 2) : parse_json(listed_text_)}});
  }

  std::string scenario_, tools_file_, listed_text_;
  std::ofstream log_;
  bool opened_ = false, listening_ = false;
  int64_t pages_ = 0;
};

}  // namespace
}  // namespace cowork

int main(int count, char **words) {
  if (count != 3) return 2;
  cowork::MockServer(words[1], words[2]).run();
}
