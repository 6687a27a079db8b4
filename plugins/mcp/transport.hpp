#pragma once

#include <atomic>
#include <memory>

#include "base/limits.hpp"
#include "base/module.hpp"
#include "base/wording.hpp"
#include "endpoint.hpp"

namespace cowork {

inline constexpr std::string_view stateless_version = "2026-07-28";

/// Carries JSON-RPC messages to and from one server. Nothing here waits longer than it is told to.
///
/// An HTTP request that gets no reply is answered with a made-up one: an error, with the status in
/// `httpStatus` if it was refused, or with `cut` if its stream ended early.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport &) = delete;
  Transport &operator=(const Transport &) = delete;
  virtual ~Transport() = default;

  virtual void send(const JsonView &message) = 0;
  /// Null if nothing came in time. Throws once the connection is over.
  virtual Json receive(std::chrono::milliseconds patience) = 0;

  /// The revision in force from now on; empty while it is being agreed.
  virtual void use_version(std::string_view /*version*/) {}
  /// Opens the handshake era's channel for notices, where that is a separate one.
  virtual void open_notice_channel() {}

  /// Lets the server end by itself, unless `cancelled`. Without this it is stopped at once.
  virtual void close(const std::function<bool()> & /*cancelled*/) {}

  /// What a local server has written to stderr.
  [[nodiscard]] virtual std::string own_words() const { return {}; }

  /// Allows the next listing its full share of bytes.
  void renew_allowance() { received_bytes_ = 0; }

 protected:
  void count_received(size_t bytes) {
    received_bytes_ += bytes;
    if (received_bytes_ <= limits::connector_listing_bytes) return;
    throw Error("it sent more than the limit of ", size_text(limits::connector_listing_bytes));
  }

 private:
  std::atomic<size_t> received_bytes_ = 0;
};

std::unique_ptr<Transport> stdio_transport(const Endpoint &endpoint);

struct RemoteTransports {
  using Open = std::unique_ptr<Transport> (*)(const Endpoint &);
  Open streamable_http, sse, websocket;
};
inline const RemoteTransports &remote_transports() {
  return from_module<const RemoteTransports>("mcp-remote", "cowork_remote_transports");
}

}  // namespace cowork
