#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "base/json.hpp"

namespace Poco::Net {
class HTTPServer;
class HTTPServerRequest;
class HTTPServerResponse;
}  // namespace Poco::Net

namespace cowork::test {

struct Heard {
  std::string method, target;
  std::map<std::string, std::string> headers;  // names in lower case
  Json body;
  [[nodiscard]] std::string header(const std::string &name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

struct Said {
  int status = 200;
  std::string body;
  std::map<std::string, std::string> headers = {{"Content-Type", "application/json"}};
  bool byte_by_byte = false;
  bool after_early_hint = false;
  /// In place of all that, for a connection that stays open.
  std::function<void(Poco::Net::HTTPServerRequest &, Poco::Net::HTTPServerResponse &)> take_over;
};

/// A web server on loopback that answers as the test says, and remembers what it heard.
class MockHttp {
 public:
  /// With a PEM file that holds a key and its certificate, it speaks TLS.
  explicit MockHttp(std::function<Said(const Heard &)> answer, const Path &identity = {});
  MockHttp(const MockHttp &) = delete;
  MockHttp &operator=(const MockHttp &) = delete;
  ~MockHttp();

  [[nodiscard]] std::string url(std::string_view path = "/mcp") const;
  [[nodiscard]] std::vector<Heard> heard() const;
  Said respond(const Heard &heard);

 private:
  std::function<Said(const Heard &)> answer_;
  bool secure_;
  mutable std::mutex mutex_;
  std::vector<Heard> heard_;
  std::unique_ptr<Poco::Net::HTTPServer> server_;
};

}  // namespace cowork::test
