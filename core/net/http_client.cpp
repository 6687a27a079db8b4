#include "net/http_client.hpp"

#include <Poco/Net/DNS.h>
#include <Poco/Net/HTTPBasicCredentials.h>
#include <Poco/Net/HTTPClientSession.h>
#include <Poco/Net/HTTPRequest.h>
#include <Poco/Net/NetException.h>
#include <Poco/Net/WebSocket.h>
#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <csignal>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "tls/module.hpp"

namespace cowork {
namespace {

namespace net = Poco::Net;

void start_tls(net::StreamSocket &socket, const std::string &host) {
  if (const char *fault = from_module<decltype(cowork_start_tls)>("tls", "cowork_start_tls")(socket, host))
    throw Error(fault);
}

std::vector<net::IPAddress> addresses_of(const std::string &host) {
  if (net::IPAddress literal; net::IPAddress::tryParse(host, literal)) return {literal};
  return net::DNS::hostByName(host, 0).addresses();
}

std::unique_ptr<net::HTTPClientSession> session_on(const net::StreamSocket &socket) {
  auto session = std::make_unique<net::HTTPClientSession>(socket);
  // Otherwise Poco drops this connection and makes one of its own.
  session->setKeepAlive(true);
  return session;
}

void sign_in_to(const Proxy &proxy, net::HTTPRequest &head) {
  if (!proxy.user.empty()) net::HTTPBasicCredentials(proxy.user, proxy.password).proxyAuthenticate(head);
}

[[noreturn]] void refused_by(const Proxy &proxy, int status) {
  throw Error("the proxy in ", proxy.variable, " answered HTTP ", status,
              Remedy(status == 407 ? "give it a user and password there" : "check it, or add the host to NO_PROXY"));
}

net::StreamSocket tunnel_through(const Proxy &proxy, const net::StreamSocket &socket, const WebAddress &address) {
  // As plain HTTP, so that even port 443 is spelt out.
  const std::string host_and_port = WebAddress{.host = address.host, .port = address.port}.authority();
  net::HTTPRequest head("CONNECT", address.port == 80 ? host_and_port + ":80" : host_and_port,
                        net::HTTPMessage::HTTP_1_1);
  head.setHost(head.getURI());
  sign_in_to(proxy, head);
  const auto tunnel = session_on(socket);
  tunnel->sendRequest(head);
  net::HTTPResponse answer;
  tunnel->receiveResponse(answer);
  if (answer.getStatus() / 100 != 2) refused_by(proxy, answer.getStatus());
  return tunnel->detachSocket();
}

void add_headers(const HttpRequest &request, net::HTTPRequest &head) {
  head.setHost(request.address.authority());
  head.set("User-Agent", "cowork-host/" COWORK_HOST_VERSION);
  for (const auto &[name, value] : request.headers) {
    if ((name + value).find_first_of("\r\n") != std::string::npos)
      throw Error("the header ", trim(name), " has a line break in it");
    head.set(name, value);
  }
}

/// Poco's messages can quote the address.
[[noreturn]] void rethrow_without_address() {
  try {
    throw;
  } catch (const net::DNSException &) {
    throw Error("its host name was not found");
  } catch (const net::NoMessageException &) {
    throw Error("it closed the connection without an answer");
  } catch (const Poco::Exception &error) {
    throw Error("the request failed: ", error.name());
  }
}

}  // namespace

HttpExchange::HttpExchange() {
  // OpenSSL writes to its socket with no way to suppress the signal.
  std::signal(SIGPIPE, SIG_IGN);
}

HttpExchange::~HttpExchange() { abort(); }

void HttpExchange::start(HttpRequest request, double connect_timeout_s) {
  for (int redirects = 0;; ++redirects) {
    try {
      send(request, connect_timeout_s);
    } catch (const Poco::Exception &) {
      rethrow_without_address();
    }
    const bool keeps_method = status() == 307 || status() == 308;
    const bool redirect = keeps_method || (status() >= 301 && status() <= 303 && request.method == "GET");
    if (!redirect || header("Location").empty()) return;
    if (redirects == limits::redirects)
      throw Error("it redirects more than the limit of ", limits::redirects, " times");
    WebAddress next = request.address.resolve(header("Location"));
    if (request.address.secure && !next.secure) throw Error("it redirects from https to http");
    if (request.confidential && next.origin() != request.address.origin()) {
      throw Error("it redirects to another origin, which must not get its credentials",
                  Remedy("configure the final URL"));
    }
    request.address = std::move(next);
  }
}

void HttpExchange::watch(int socket) {
  const std::scoped_lock lock(mutex_);
  if (aborted_) throw Error("the request was stopped");
  socket_ = Descriptor(fcntl(socket, F_DUPFD_CLOEXEC, 0));
}

net::StreamSocket HttpExchange::connect(const WebAddress &address, double timeout_s) {
  int error = EHOSTUNREACH;
  const auto candidates = addresses_of(address.host);
  for (const net::IPAddress &ip : candidates) {
    net::StreamSocket socket;
    try {
      socket.connectNB({ip, address.port});
      watch(socket.impl()->sockfd());
      const Poco::Timespan share(static_cast<int64_t>(timeout_s * 1e6 / static_cast<double>(candidates.size())));
      const bool settled = socket.poll(share, net::Socket::SELECT_WRITE | net::Socket::SELECT_ERROR);
      error = settled ? socket.impl()->socketError() : ETIMEDOUT;
    } catch (const Poco::IOException &failure) {
      error = failure.code();
    }
    if (error != 0) continue;
    socket.setBlocking(true);
    socket.setNoDelay(true);
    return socket;
  }
  throw Error("cannot connect: ", errno_text(error));
}

net::StreamSocket HttpExchange::connect_to(const Proxy &proxy, double timeout_s) {
  return at_place("the proxy in " + proxy.variable, [&] {
    try {
      return connect(proxy.address, timeout_s);
    } catch (const Poco::Exception &) {
      rethrow_without_address();
    }
  });
}

void HttpExchange::open_session(const WebAddress &address, const std::optional<Proxy> &proxy, bool is_relayed,
                                double timeout_s) {
  auto socket = proxy ? connect_to(*proxy, timeout_s) : connect(address, timeout_s);
  if (proxy && !is_relayed) socket = tunnel_through(*proxy, socket, address);
  if (address.secure) start_tls(socket, address.host);
  session_ = session_on(socket);
}

std::unique_ptr<net::WebSocket> HttpExchange::upgrade(const HttpRequest &request, double connect_timeout_s) {
  net::HTTPRequest head(request.method, request.address.target, net::HTTPMessage::HTTP_1_1);
  add_headers(request, head);
  try {
    open_session(request.address, proxy_for(request.address), false, connect_timeout_s);
    return std::make_unique<net::WebSocket>(*session_, head, response_);
  } catch (const net::WebSocketException &) {
    return nullptr;
  } catch (const Poco::Exception &) {
    rethrow_without_address();
  }
}

void HttpExchange::send(const HttpRequest &request, double connect_timeout_s) {
  const WebAddress &address = request.address;
  const auto proxy = proxy_for(address);
  const bool is_relayed = proxy && !address.secure;
  net::HTTPRequest head(request.method, is_relayed ? address.origin() + address.target : address.target,
                        net::HTTPMessage::HTTP_1_1);
  if (is_relayed) sign_in_to(*proxy, head);
  add_headers(request, head);
  head.setKeepAlive(false);
  if (request.method == "POST") head.setContentLength64(static_cast<int64_t>(request.body.size()));
  // With none, a server may choose any.
  head.set("Accept-Encoding", "identity");
  open_session(address, proxy, is_relayed, connect_timeout_s);
  session_->sendRequest(head) << request.body;
  // Of the answers that come before the real one, Poco passes over only 100.
  do {
    response_.clear();
    body_ = &session_->receiveResponse(response_);
  } while (status() > 101 && status() < 200);
  if (is_relayed && status() == 407) refused_by(*proxy, status());
}

std::string HttpExchange::read() {
  // peek() waits for the first byte, and readsome() takes what came with it.
  if (body_->peek() == std::istream::traits_type::eof()) return {};
  std::array<char, 8192> buffer;
  return {buffer.data(), static_cast<size_t>(body_->readsome(buffer.data(), buffer.size()))};
}

std::string HttpExchange::read_all(size_t max_bytes) {
  std::string body;
  for (std::string piece = read(); !piece.empty(); piece = read()) {
    body += piece;
    if (body.size() > max_bytes) throw Error("its answer is larger than the limit of ", size_text(max_bytes));
  }
  return body;
}

void HttpExchange::abort() {
  const std::scoped_lock lock(mutex_);
  aborted_ = true;
  if (socket_) shutdown(socket_.get(), SHUT_RDWR);
}

}  // namespace cowork
