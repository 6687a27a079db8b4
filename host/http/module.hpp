#pragma once

#include "base/module.hpp"
#include "card/live_card.hpp"
#include "http/address.hpp"

namespace cowork {

/// Serves the latest edition while publishing is on.
class CardServer {
 public:
  CardServer() = default;
  CardServer(const CardServer &) = delete;
  CardServer &operator=(const CardServer &) = delete;
  virtual ~CardServer() = default;

  virtual void put(const Edition &edition) = 0;
  virtual void start() = 0;
  [[nodiscard]] virtual uint16_t port() const = 0;
};

struct FetchedCard {
  std::string bytes;
  std::string note;  // if it was not at the first place tried
};

/// The host's parts that need Poco's Net library.
struct Web {
  /// Binds at once, and answers after start().
  std::unique_ptr<CardServer> (*open_server)(const ListenAddress &address, StateFolder state);
  /// From `url`, or from the well-known path below it.
  FetchedCard (*fetch_card)(const std::string &url);
};

inline const Web &web() { return from_module<const Web>("web", "cowork_web"); }

}  // namespace cowork
