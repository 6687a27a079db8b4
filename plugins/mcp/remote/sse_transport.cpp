#include "../fault.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "http_channel.hpp"

namespace cowork {
namespace {

/// HTTP+SSE: one stream carries all that the server says, and its first event tells where to post.
class SseTransport final : public HttpChannel {
 public:
  explicit SseTransport(const Endpoint &server) : HttpChannel(server) {
    in_background([this](HttpExchange &exchange) {
      try {
        listen(exchange);
      } catch (const std::exception &) {
        enter(Stage::over, std::nullopt, std::current_exception());
        throw;
      }
    });
  }
  ~SseTransport() override { stop_all(); }

  void send(const JsonView &message) override {
    previous_ = in_background([this, before = previous_, body = compact_json(message)](HttpExchange &exchange) mutable {
      if (before.valid()) std::exchange(before, {}).wait();
      const auto post = [&](const WebAddress &address) {
        start(exchange,
              {.method = "POST", .address = address, .headers = {{"Content-Type", "application/json"}}, .body = body});
        return exchange.status() < 300;
      };
      // A server that names an address nearly always does so at once.
      auto named = await_named_address(std::exchange(has_posted_, true) ? 0ms : 300ms);
      bool is_taken = !named && endpoint().post_address && post(*endpoint().post_address);
      if (!named && !is_taken) named = await_named_address(endpoint().post_address ? 5s : 24h);
      if (named) is_taken = post(*named);
      if (!is_taken && (named || endpoint().post_address))
        throw Error("it answered a message with HTTP ", exchange.status());
      // A server that was made for a client with its own post address may answer here.
      if (!endpoint().post_address || !contains(exchange.header("Content-Type"), "json")) return;
      const std::string answer = exchange.read_all(limits::connector_message_bytes);
      count_received(answer.size());
      for (Json &reply : read_messages(answer)) deliver(std::move(reply));
    });
  }

 private:
  enum class Stage : uint8_t { connecting, listening, addressed, over };

  void listen(HttpExchange &exchange) {
    start(exchange, {.address = endpoint().stream_address, .headers = {{"Accept", "text/event-stream"}}});
    if (exchange.status() != 200)
      throw Fault(concat("it answered HTTP ", exchange.status(), "; check its URL"), Fault::Kind::no_such_transport);
    enter(Stage::listening);
    EventStream stream;
    bool has_spoken = false;
    read_events(exchange, stream, [&](std::string_view name, std::string_view data) {
      has_spoken = has_spoken || name == "endpoint" || endpoint().post_address;
      if (name == "endpoint") take_address(endpoint().stream_address.resolve(trim(data)));
      for (Json &message : name == "message" ? read_messages(data) : std::vector<Json>()) deliver(std::move(message));
      return true;
    });
    if (has_spoken) throw Error("it closed the connection");
    throw Fault("it does not speak MCP at this URL", Fault::Kind::no_such_transport);
  }

  void take_address(WebAddress address) {
    if (address.origin() != endpoint().address.origin())
      throw Error("it wants messages sent to another origin, which must not get its credentials");
    enter(Stage::addressed, std::move(address));
  }

  void enter(Stage stage, std::optional<WebAddress> address = std::nullopt, std::exception_ptr failure = nullptr) {
    const std::scoped_lock lock(mutex_);
    stage_ = stage;
    post_address_ = std::move(address);
    failure_ = std::move(failure);
    changed_.notify_all();
  }

  /// `patience` counts from when the stream opened.
  std::optional<WebAddress> await_named_address(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return stage_ >= Stage::listening; });
    changed_.wait_for(lock, patience, [&] { return stage_ >= Stage::addressed; });
    if (failure_) std::rethrow_exception(failure_);
    return post_address_;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Stage stage_ = Stage::connecting;
  std::optional<WebAddress> post_address_;
  std::exception_ptr failure_;
  bool has_posted_ = false;  // posts take turns
  std::shared_future<void> previous_;
};

}  // namespace

std::unique_ptr<Transport> sse_transport(const Endpoint &endpoint) { return std::make_unique<SseTransport>(endpoint); }

}  // namespace cowork
