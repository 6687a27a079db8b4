#include <Poco/Buffer.h>
#include <Poco/Net/NetException.h>
#include <Poco/Net/WebSocket.h>
#include <poll.h>

#include <array>

#include "../fault.hpp"
#include "base/files.hpp"
#include "base/json_write.hpp"
#include "base/pipe.hpp"
#include "http_channel.hpp"

namespace cowork {
namespace {

using Poco::Net::WebSocket;

/// One thread both reads and writes, since a TLS socket must not be used by two.
class WebSocketTransport final : public HttpChannel {
 public:
  explicit WebSocketTransport(const Endpoint &server) : HttpChannel(server) {
    in_background([this](HttpExchange &exchange) {
      const auto socket = exchange.upgrade(
          with_own_headers({.address = endpoint().address, .headers = {{"Sec-WebSocket-Protocol", "mcp"}}}),
          endpoint().timeout_s);
      require_access(exchange);
      if (!socket)
        throw Error("it answered HTTP ", exchange.status(), " and opened no WebSocket", Remedy("check its URL"));
      try {
        converse(*socket);
      } catch (const Poco::Exception &error) {
        if (error.code() == WebSocket::WS_ERR_PAYLOAD_TOO_BIG) throw too_large();
      }
      throw Fault("it closed the connection", Fault::Kind::ended);
    });
  }
  ~WebSocketTransport() override { stop_all(); }

  void send(const JsonView &message) override {
    const std::scoped_lock lock(mutex_);
    if (outbox_.empty()) write_all(has_mail_.write_end.get(), "!", "a pipe");
    outbox_.push_back(compact_json(message));
  }

 private:
  static Error too_large() {
    return Error("it sent a message past the limit of ", size_text(limits::connector_message_bytes));
  }

  /// Until the server closes.
  void converse(WebSocket &socket) {
    socket.setMaxPayloadSize(limits::connector_message_bytes);
    for (bool is_open = true; is_open;) {
      for (const std::string &text : take_mail()) socket.sendFrame(text.data(), static_cast<int>(text.size()));
      std::array<pollfd, 2> waits = {{{socket.impl()->sockfd(), POLLIN, 0}, {has_mail_.read_end.get(), POLLIN, 0}}};
      // Poco and TLS both read ahead, and poll() cannot see what they hold.
      if (socket.available() > 0 || (poll(waits.data(), waits.size(), -1) > 0 && waits[0].revents != 0))
        is_open = take_frame(socket);
    }
  }

  std::vector<std::string> take_mail() {
    const std::scoped_lock lock(mutex_);
    if (!outbox_.empty()) read_up_to(has_mail_.read_end.get(), 1, "a pipe");
    return std::exchange(outbox_, {});
  }

  bool take_frame(WebSocket &socket) {
    Poco::Buffer<char> frame(0);
    int flags = 0;
    const int size = socket.receiveFrame(frame, flags);
    const int kind = flags & WebSocket::FRAME_OP_BITMASK;
    if ((size <= 0 && flags == 0) || kind == WebSocket::FRAME_OP_CLOSE) return false;
    constexpr int final_pong = int{WebSocket::FRAME_FLAG_FIN} | int{WebSocket::FRAME_OP_PONG};
    if (kind == WebSocket::FRAME_OP_PING) socket.sendFrame(size > 0 ? frame.begin() : "", size, final_pong);
    if (kind > WebSocket::FRAME_OP_BINARY) return true;

    count_received(frame.size());
    message_.append(frame.begin(), frame.end());
    if (message_.size() > limits::connector_message_bytes) throw too_large();
    if ((flags & WebSocket::FRAME_FLAG_FIN) == 0) return true;
    for (Json &message : read_messages(std::exchange(message_, {}))) deliver(std::move(message));
    return true;
  }

  std::mutex mutex_;
  std::vector<std::string> outbox_;
  Pipe has_mail_;        // holds one byte while the outbox has any
  std::string message_;  // its frames so far
};

}  // namespace

std::unique_ptr<Transport> websocket_transport(const Endpoint &endpoint) {
  return std::make_unique<WebSocketTransport>(endpoint);
}

}  // namespace cowork
