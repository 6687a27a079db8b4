#include "support/mock_http.hpp"

#include <Poco/Net/HTTPRequestHandler.h>
#include <Poco/Net/HTTPServer.h>
#include <Poco/Net/HTTPServerRequestImpl.h>
#include <Poco/Net/HTTPServerResponse.h>
#include <Poco/Net/SecureServerSocket.h>
#include <Poco/StreamCopier.h>

#include <thread>

#include "base/clock.hpp"
#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "support/sockets.hpp"

namespace cowork::test {
namespace {

namespace net = Poco::Net;

struct Responder : net::HTTPRequestHandler, net::HTTPRequestHandlerFactory {
  explicit Responder(MockHttp &owner) : mock(owner) {}
  net::HTTPRequestHandler *createRequestHandler(const net::HTTPServerRequest & /*request*/) override {
    return new Responder(mock);
  }

  void handleRequest(net::HTTPServerRequest &request, net::HTTPServerResponse &response) override {
    Heard heard{request.getMethod(), request.getURI()};
    for (const auto &[name, value] : request) heard.headers[ascii_lower(name)] = value;
    std::string body;
    if (request.hasContentLength()) Poco::StreamCopier::copyToString(request.stream(), body);
    heard.body = try_parse_json(body).value_or(Json());

    const Said said = mock.respond(heard);
    if (said.take_over) {
      said.take_over(request, response);
      return;
    }
    if (said.after_early_hint)
      send_text(static_cast<net::HTTPServerRequestImpl &>(request).socket(), "HTTP/1.1 103 Early Hints\r\n\r\n");
    response.setStatusAndReason(static_cast<net::HTTPResponse::HTTPStatus>(said.status));
    for (const auto &[name, value] : said.headers) response.set(name, value);
    response.setChunkedTransferEncoding(true);
    std::ostream &out = response.send();
    if (!said.byte_by_byte) out << said.body;
    for (size_t i = 0; said.byte_by_byte && i < said.body.size(); ++i, std::this_thread::sleep_for(100us))
      out << said.body[i] << std::flush;
  }

  MockHttp &mock;
};

}  // namespace

MockHttp::MockHttp(std::function<Said(const Heard &)> answer, const Path &identity)
    : answer_(std::move(answer)), secure_(!identity.empty()) {
  const net::SocketAddress address("127.0.0.1", 0);
  const auto tls = [&] {
    return net::Context::Ptr(
        new net::Context(net::Context::TLS_SERVER_USE, identity, identity, "", net::Context::VERIFY_NONE));
  };
  const net::ServerSocket socket =
      secure_ ? net::ServerSocket(net::SecureServerSocket(address, 64, tls())) : net::ServerSocket(address);
  server_ = std::make_unique<net::HTTPServer>(new Responder(*this), socket, new net::HTTPServerParams);
  server_->start();
}

MockHttp::~MockHttp() {
  server_->stopAll(true);
  while (server_->currentConnections() > 0) std::this_thread::sleep_for(1ms);
}

std::string MockHttp::url(std::string_view path) const {
  return concat(secure_ ? "https" : "http", "://127.0.0.1:", server_->port(), path);
}

std::vector<Heard> MockHttp::heard() const {
  const std::scoped_lock lock(mutex_);
  return heard_;
}

Said MockHttp::respond(const Heard &heard) {
  const std::scoped_lock lock(mutex_);
  heard_.push_back(heard);
  return answer_(heard);
}

}  // namespace cowork::test
