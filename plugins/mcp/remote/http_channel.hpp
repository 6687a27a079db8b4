#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <list>

#include "../framing.hpp"
#include "../transport.hpp"
#include "net/http_client.hpp"

namespace cowork {

/// What the remote transports share: each exchange runs on a thread of its own and posts what it
/// hears to one inbox, so the session never blocks on a socket.
class HttpChannel : public Transport {
 public:
  explicit HttpChannel(const Endpoint &endpoint) : endpoint_(endpoint) {}
  Json receive(std::chrono::milliseconds patience) override;

 protected:
  using Work = std::function<void(HttpExchange &)>;
  /// If `work` throws, the connection is over.
  std::shared_future<void> in_background(Work work);
  /// A subclass calls this in its destructor, while the members that its work uses still exist.
  void stop_all();

  [[nodiscard]] HttpRequest with_own_headers(HttpRequest request) const;
  /// Throws if the server wants authorization.
  static void require_access(const HttpExchange &exchange);
  /// Does both of those.
  void start(HttpExchange &exchange, HttpRequest request) const;
  /// Until the stream ends or `on_event` returns false.
  void read_events(HttpExchange &exchange, EventStream &stream,
                   const std::function<bool(std::string_view, std::string_view)> &on_event);
  void deliver(Json message);
  /// Sleeps, unless the channel is stopped. False if it was.
  bool pause(std::chrono::milliseconds time);

  [[nodiscard]] const Endpoint &endpoint() const { return endpoint_; }

 private:
  struct Running {
    HttpExchange exchange;
    std::shared_future<void> done;
  };

  Endpoint endpoint_;
  std::list<Running> running_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Json> inbox_;
  std::exception_ptr failure_;
  bool stopped_ = false;
};

std::unique_ptr<Transport> streamable_http_transport(const Endpoint &endpoint);
std::unique_ptr<Transport> sse_transport(const Endpoint &endpoint);
std::unique_ptr<Transport> websocket_transport(const Endpoint &endpoint);

}  // namespace cowork
