#pragma once

#include <functional>

#include "transport.hpp"

namespace cowork {

/// An MCP client that lists tools and never calls one. It speaks the handshake revisions and the
/// stateless one, and finds out which the server does. Every method throws if the server fails.
class Session {
 public:
  Session(Endpoint endpoint, std::function<bool()> cancelled);
  /// The endpoint's timeout covers this and the first listing together.
  void connect();

  struct Listing {
    ToolListBuilder tools;
    std::vector<std::string> warnings;
  };
  Listing list_tools();
  /// After a listing that went well: gives a local server the time to end by itself.
  void close() { transport_->close(cancelled_); }

  /// Asks to be told when the list changes, if the server can.
  void subscribe();
  /// Serves the connection until `until`, or until a change is announced and `not_before` has come.
  void wait_for_change(Deadline not_before, Deadline until);

 private:
  void open_with_handshake(std::unique_ptr<Transport> transport);
  /// Returns the refused handshake if the server may want HTTP+SSE instead, and else null.
  Json open();
  void open_stateless(Json discovered);
  void accept_handshake(const Json &reply);
  int64_t send_handshake();
  int64_t send_request(std::string_view method, Json params);
  Json call(std::string_view method, const Json &params);
  Json await_reply(int64_t id);
  Json next_reply(Deadline until);
  void serve(JsonView message);

  Endpoint endpoint_;
  std::function<bool()> cancelled_;
  std::unique_ptr<Transport> transport_;
  Deadline deadline_;
  bool stateless_ = false;
  Json capabilities_;
  int64_t last_id_ = 0;
  std::optional<int64_t> probe_id_, subscription_id_;
  Json late_probe_reply_;
  bool changed_ = false;
};

}  // namespace cowork
