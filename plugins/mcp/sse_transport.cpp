#include "base/json_write.hpp"
#include "base/text.hpp"
#include "fault.hpp"
#include "http_channel.hpp"

namespace cowork {
namespace {

/// HTTP+SSE: one stream carries all that the server says, and its first event tells where to post.
class SseTransport final : public HttpChannel {
 public:
  explicit SseTransport(const Endpoint &server) : HttpChannel(server) {
    previous_ = addressed_.get_future();
    in_background([this](HttpExchange &exchange) {
      try {
        listen(exchange);
      } catch (const std::exception &) {
        if (!post_address_) addressed_.set_value();
        throw;
      }
    });
  }
  ~SseTransport() override { stop_all(); }

  void send(const JsonView &message) override {
    previous_ = in_background([this, before = previous_, body = compact_json(message)](HttpExchange &exchange) mutable {
      std::exchange(before, {}).wait();
      if (!post_address_) return;
      start(exchange, {.method = "POST",
                       .address = *post_address_,
                       .headers = {{"Content-Type", "application/json"}},
                       .body = body});
      if (exchange.status() >= 300) throw Error("it answered HTTP ", exchange.status());
    });
  }

 private:
  void listen(HttpExchange &exchange) {
    start(exchange, {.address = endpoint().address, .headers = {{"Accept", "text/event-stream"}}});
    if (exchange.status() != 200)
      throw Fault(concat("it answered HTTP ", exchange.status(), "; check its URL"), Fault::Kind::no_such_transport);
    EventStream stream;
    read_events(exchange, stream, [&](std::string_view name, std::string_view data) {
      if (name == "endpoint" && !post_address_) take_address(endpoint().address.resolve(trim(data)));
      for (Json &message : name == "message" ? read_messages(data) : std::vector<Json>()) deliver(std::move(message));
      return true;
    });
    if (post_address_) throw Error("it closed the connection");
    throw Fault("it does not speak MCP at this URL", Fault::Kind::no_such_transport);
  }

  void take_address(WebAddress address) {
    if (address.origin() != endpoint().address.origin())
      throw Error("it wants messages sent to another origin, which must not get its credentials");
    post_address_ = std::move(address);
    addressed_.set_value();
  }

  std::optional<WebAddress> post_address_;  // written once, before `addressed_` is set
  std::promise<void> addressed_;
  std::shared_future<void> previous_;
};

}  // namespace

std::unique_ptr<Transport> sse_transport(const Endpoint &endpoint) { return std::make_unique<SseTransport>(endpoint); }

}  // namespace cowork
