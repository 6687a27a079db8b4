#include <algorithm>

#include "../fault.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "http_channel.hpp"

namespace cowork {
namespace {

bool is_event_stream(const HttpExchange &exchange) {
  return exchange.status() == 200 && ascii_lower(exchange.header("Content-Type")).starts_with("text/event-stream");
}

class StreamableHttpTransport final : public HttpChannel {
 public:
  using HttpChannel::HttpChannel;

  ~StreamableHttpTransport() override {
    // Ending the session is a courtesy, so it gets little time.
    try {
      if (HttpRequest request = request_for("DELETE"); request.headers.contains("Mcp-Session-Id")) {
        in_background([this, request](HttpExchange &exchange) { start(exchange, request); }).wait_for(200ms);
      }
    } catch (const std::exception &) {  // NOLINT(bugprone-empty-catch): the server expires it by itself.
    }
    stop_all();
  }

  void use_version(std::string_view version) override {
    version_ = version;
    if (version.empty()) keep_session_id("");
  }

  void send(const JsonView &message) override {
    HttpRequest request = request_for("POST");
    request.headers["Content-Type"] = "application/json";
    request.headers["Accept"] = "application/json, text/event-stream";
    if (version_ == stateless_version) request.headers["Mcp-Method"] = message["method"].text();
    request.body = compact_json(message);
    if (message["method"].exists() && message["id"].exists()) {
      after_last_notice([this, request, id = Json(message["id"]),
                         opens = message["method"].text() == "initialize"](HttpExchange &exchange) {
        start(exchange, request);
        if (opens) keep_session_id(exchange.header("Mcp-Session-Id"));
        await_reply(exchange, request, id);
      });
    } else {
      last_notice_ = after_last_notice([this, request](HttpExchange &exchange) { start(exchange, request); });
    }
  }

  void open_notice_channel() override {
    after_last_notice([this, request = request_for("GET")](HttpExchange &exchange) {
      try {
        start(exchange, request);
      } catch (const Error &) {
        // The stream is optional, and without it the list is polled. A listing now shows if the server is gone.
        ask_for_listing();
        return;
      }
      if (!is_event_stream(exchange)) return;
      // Proxies cut idle streams, so one that ends is opened again. A dead server refuses that.
      for (; is_event_stream(exchange); start(exchange, request)) {
        // Whatever changed before the stream was open was announced to nobody.
        ask_for_listing();
        EventStream stream;
        read_events(exchange, stream,
                    [&](auto name, auto data) { return name != "message" || !deliver_all(data, {}); });
        if (!pause(1ms * std::clamp(stream.retry_ms(), 500, 30'000))) return;
      }
      throw Error("it ended the session");
    });
  }

 private:
  HttpRequest request_for(std::string method) {
    HttpRequest request{
        .method = std::move(method), .address = endpoint().address, .headers = {{"Accept", "text/event-stream"}}};
    if (!version_.empty()) request.headers["MCP-Protocol-Version"] = version_;
    const std::scoped_lock lock(session_mutex_);
    if (!session_id_.empty()) request.headers["Mcp-Session-Id"] = session_id_;
    return request;
  }

  void ask_for_listing() { deliver(Json::object({{"method", "notifications/tools/list_changed"}})); }

  void keep_session_id(std::string id) {
    const std::scoped_lock lock(session_mutex_);
    session_id_ = std::move(id);
  }

  /// A request must not overtake notifications/initialized.
  std::shared_future<void> after_last_notice(Work work) {
    return in_background([before = last_notice_, work = std::move(work)](HttpExchange &exchange) mutable {
      if (before.valid()) std::exchange(before, {}).wait();
      work(exchange);
    });
  }

  /// True if the reply to `id` was among them.
  bool deliver_all(std::string_view text, JsonView id) {
    bool answered = false;
    for (Json &message : read_messages(text)) {
      answered = answered || (id.exists() && !message["method"].exists() && message["id"].equals(id));
      deliver(std::move(message));
    }
    return answered;
  }

  void await_reply(HttpExchange &exchange, HttpRequest request, JsonView id) {
    if (is_event_stream(exchange)) {
      if (!reply_from_stream(exchange, std::move(request), id))
        deliver(Json::object({{"id", id}, {"error", Json::object()}, {"cut", true}}));
      return;
    }
    const std::string body = exchange.read_all(limits::connector_message_bytes);
    count_received(body.size());
    if (exchange.status() == 200 && deliver_all(body, id)) return;
    // Judged by the exchange: refusals come with an id that is null, absent or made up.
    Json error = try_parse_json(body, {JsonSyntax::foreign}).value_or(Json()).take("error");
    deliver(Json::object({{"id", id},
                          {"error", error.is_object() ? std::move(error) : Json::object()},
                          {"httpStatus", exchange.status()}}));
  }

  bool reply_from_stream(HttpExchange &exchange, HttpRequest request, JsonView id) {
    const bool resumable = !request.headers.contains("Mcp-Method");
    for (bool answered = false; is_event_stream(exchange); start(exchange, request)) {
      EventStream stream;
      read_events(exchange, stream, [&](auto name, auto data) {
        answered = answered || (name == "message" && deliver_all(data, id));
        return !answered;
      });
      if (answered || !resumable || stream.last_id().empty() || !pause(1ms * std::max(stream.retry_ms(), 10)))
        return answered;
      const std::scoped_lock lock(session_mutex_);
      request = {.address = request.address, .headers = request.headers};
      request.headers["Last-Event-ID"] = stream.last_id();
      if (!session_id_.empty()) request.headers["Mcp-Session-Id"] = session_id_;
    }
    return false;
  }

  std::string version_;
  std::shared_future<void> last_notice_;
  std::mutex session_mutex_;
  std::string session_id_;
};

}  // namespace

std::unique_ptr<Transport> streamable_http_transport(const Endpoint &endpoint) {
  return std::make_unique<StreamableHttpTransport>(endpoint);
}

}  // namespace cowork
