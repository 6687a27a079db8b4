#pragma once

#include <Poco/Net/HTTPResponse.h>

#include <map>
#include <memory>
#include <mutex>

#include "base/descriptor.hpp"
#include "net/proxy.hpp"

namespace Poco::Net {
class HTTPClientSession;
class StreamSocket;
class WebSocket;
}  // namespace Poco::Net

namespace cowork {

struct HttpRequest {
  std::string method = "GET";
  WebAddress address;
  std::map<std::string, std::string> headers;
  std::string body;
  /// Whether the URL, headers or body may hold credentials, which must stay with their origin.
  bool confidential = false;
};

/// One request and its response, over verified TLS for https. Errors never quote the URL.
class HttpExchange {
 public:
  HttpExchange();
  HttpExchange(const HttpExchange &) = delete;
  HttpExchange &operator=(const HttpExchange &) = delete;
  ~HttpExchange();

  /// Sends the request, follows redirects, and reads the head of the response.
  /// `connect_timeout_s` bounds only connecting; abort() bounds the rest.
  void start(HttpRequest request, double connect_timeout_s);

  /// In place of start(). Nothing if the server refuses, and status() then says how. It follows no redirect.
  std::unique_ptr<Poco::Net::WebSocket> upgrade(const HttpRequest &request, double connect_timeout_s);

  [[nodiscard]] int status() const { return response_.getStatus(); }
  [[nodiscard]] std::string header(const std::string &name) const { return response_.get(name, ""); }

  /// Waits for the next piece of the body. Empty at its end.
  std::string read();
  std::string read_all(size_t max_bytes);

  /// Makes start() and read() end at once, now or when they are called. For any thread.
  void abort();

 private:
  void send(const HttpRequest &request, double connect_timeout_s);
  /// With a proxy, it is a tunnel to `address` unless `is_relayed`.
  void open_session(const WebAddress &address, const std::optional<Proxy> &proxy, bool is_relayed, double timeout_s);
  Poco::Net::StreamSocket connect(const WebAddress &address, double timeout_s);
  Poco::Net::StreamSocket connect_to(const Proxy &proxy, double timeout_s);
  void watch(int socket);

  std::unique_ptr<Poco::Net::HTTPClientSession> session_;
  Poco::Net::HTTPResponse response_;
  std::istream *body_ = nullptr;

  std::mutex mutex_;
  Descriptor socket_;  // a duplicate: Poco may close its own at any time, and the number be reused
  bool aborted_ = false;
};

}  // namespace cowork
