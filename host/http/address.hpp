#pragma once

#include "base/presence.hpp"
#include "card/setup.hpp"

namespace cowork {

/// Where the server listens, or would.
struct ListenAddress {
  std::string host = "127.0.0.1";
  uint16_t port = 18790;

  static ListenAddress configured(const Setup &setup);
  /// That of a server that is running for this profile.
  static std::optional<ListenAddress> running(const StateFolder &state);

  /// running() finds this address for as long as the result is held.
  [[nodiscard]] Presence announce(const StateFolder &state) const;

  [[nodiscard]] std::string card_url() const;
  [[nodiscard]] bool is_loopback() const;
};

}  // namespace cowork
