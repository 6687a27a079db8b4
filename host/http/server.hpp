#pragma once

#include <Poco/Net/HTTPServer.h>
#include <Poco/ThreadPool.h>

#include "card/publishing.hpp"
#include "http/connections.hpp"
#include "http/responses.hpp"

namespace cowork {

/// All of a request that its answer depends on.
struct Asked {
  std::string method, path;
  Conditions conditions;
  bool is_well_formed = false, has_body = false, keeps_alive = false, is_from_a_browser = false;
};

/// Serves the latest edition while publishing is on. A request builds nothing and waits for nothing.
class CardServer {
 public:
  /// Binds at once, and answers after start().
  CardServer(const ListenAddress &address, StateFolder state);
  CardServer(const CardServer &) = delete;
  CardServer &operator=(const CardServer &) = delete;
  ~CardServer();

  void put(const Edition &edition);
  void start() { server_.start(); }
  [[nodiscard]] uint16_t port() const { return server_.port(); }

  void handle(Poco::Net::HTTPServerRequest &request, ClientSocket &connection) const;

 private:
  [[nodiscard]] std::shared_ptr<const Site> site() const;
  void answer(const Asked &asked, ClientSocket &connection) const;

  PublishSwitch publishing_;
  mutable std::mutex site_mutex_;
  std::shared_ptr<const Site> site_;
  Connections connections_;
  Poco::ThreadPool &threads_;
  Poco::Net::HTTPServer server_;
};

}  // namespace cowork
