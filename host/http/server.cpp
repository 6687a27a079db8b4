#include "http/server.hpp"

#include <Poco/Net/HTTPRequestHandler.h>
#include <Poco/Net/HTTPServer.h>
#include <Poco/Net/HTTPServerRequest.h>
#include <Poco/Net/HTTPServerResponse.h>
#include <Poco/ThreadPool.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "card/publishing.hpp"
#include "http/connections.hpp"
#include "http/responses.hpp"

namespace cowork {
namespace {

namespace net = Poco::Net;

// Beyond one for each connection, for those that were shed and have not ended yet.
constexpr int spare_threads = 24;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr int stack_bytes = 0;
#else
constexpr int stack_bytes = 128 * 1024;
#endif

/// All of a request that its answer depends on.
struct Asked {
  std::string method, path;
  Conditions conditions;
  bool is_well_formed = false, has_body = false, keeps_alive = false, is_from_a_browser = false;
};

/// A request builds nothing and waits for nothing.
class PocoServer final : public CardServer {
 public:
  PocoServer(const ListenAddress &address, StateFolder state);
  ~PocoServer() override;

  void put(const Edition &edition) override;
  void start() override { server_.start(); }
  [[nodiscard]] uint16_t port() const override { return server_.port(); }

  void handle(net::HTTPServerRequest &request, ClientSocket &connection) const;

 private:
  [[nodiscard]] std::shared_ptr<const Site> site() const;
  void answer(const Asked &asked, ClientSocket &connection) const;

  PublishSwitch publishing_;
  mutable std::mutex site_mutex_;
  std::shared_ptr<const Site> site_;
  Connections connections_;
  Poco::ThreadPool &threads_;
  net::HTTPServer server_;
};

class Handler : public net::HTTPRequestHandler {
 public:
  Handler(const PocoServer &server, ClientSocket &connection) : server_(server), connection_(connection) {}
  void handleRequest(net::HTTPServerRequest &request, net::HTTPServerResponse & /*response*/) override {
    server_.handle(request, connection_);
  }

 private:
  const PocoServer &server_;
  ClientSocket &connection_;
};

class HandlerFactory : public net::HTTPRequestHandlerFactory {
 public:
  explicit HandlerFactory(const PocoServer &server) : server_(server) {}
  net::HTTPRequestHandler *createRequestHandler(const net::HTTPServerRequest &request) override {
    // Poco answers "Expect: 100-continue" only while the status is 200, and we take no body.
    request.response().setStatus(net::HTTPResponse::HTTP_EXPECTATION_FAILED);
    return new Handler(server_, ClientSocket::serving());
  }

 private:
  const PocoServer &server_;
};

Poco::ThreadPool &thread_pool(int capacity) {
  // Never destroyed: Poco would wake and join its idle threads, up to a thousand, one by one.
  static auto *const pool = new Poco::ThreadPool(1, capacity, 60, stack_bytes);
  return *pool;
}

net::HTTPServerParams::Ptr server_params(int threads) {
  net::HTTPServerParams::Ptr params = new net::HTTPServerParams;
  params->setMaxThreads(threads);
  params->setMaxQueued(threads);
  // A thread that starts waiting for a connection just after stop() is woken by nothing else.
  params->setThreadIdleTime({0, 100'000});
  params->setTimeout({ClientSocket::timeout.count(), 0});
  return params;
}

/// A name or address, and perhaps a port.
bool is_host(std::string_view value) {
  const bool is_bracketed = value.starts_with('[') && contains(value, "]");
  const size_t name_end = is_bracketed ? value.find(']') + 1 : std::min(value.find(':'), value.size());
  const std::string_view name = is_bracketed ? value.substr(1, name_end - 2) : value.substr(0, name_end);
  const std::string_view port = value.substr(name_end);
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-._~%!$&'()*+,;=:").find(static_cast<char>(c)) != std::string_view::npos;
  };
  return std::ranges::all_of(name, is_allowed) &&
         (port.empty() || (port.starts_with(':') && port.find_first_not_of("0123456789", 1) == std::string_view::npos));
}

Asked asked_in(const net::HTTPServerRequest &request) {
  Asked asked{.method = request.getMethod()};
  Conditions &conditions = asked.conditions;
  int hosts = 0;  // a malformed one counts as two
  for (const auto &[name, value] : request) {
    const auto is = [&header = name](std::string_view known) { return equals_ignoring_case(header, known); };
    if (is("Accept-Encoding")) conditions.accept_encoding = value;
    if (is("Accept")) asked.is_from_a_browser = contains(value, "text/html");
    if (is("Host")) hosts += is_host(value) ? 1 : 2;
    if (is("If-Match")) conditions.if_match = value;
    if (is("If-Unmodified-Since")) conditions.if_unmodified_since = value;
    if (is("If-None-Match")) conditions.if_none_match = value;
    if (is("If-Modified-Since")) conditions.if_modified_since = value;
    if (is("Transfer-Encoding") || (is("Content-Length") && value != "0")) asked.has_body = true;
  }
  // The raw path: Poco::URI throws on some escapes and decodes others.
  std::string_view path = request.getURI();
  path = path.substr(0, path.find('?'));
  if (path.starts_with("http://")) path.remove_prefix(std::min(path.find('/', 7), path.size()));
  asked.path = path;
  asked.is_well_formed = request.getVersion() == net::HTTPMessage::HTTP_1_1
                             ? hosts == 1
                             : request.getVersion() == net::HTTPMessage::HTTP_1_0 && hosts <= 1;
  // An unread body would be taken for the next request.
  asked.keeps_alive = asked.is_well_formed && !asked.has_body && request.response().getKeepAlive();
  return asked;
}

const Response &no_card(int status, const Asked &asked) {
  return asked.is_from_a_browser ? error_page(status) : error_response(status);
}

const Response &choose(const Site &site, const Asked &asked) {
  if (site.resources.empty()) return no_card(503, asked);
  const auto resource = site.resources.find(asked.path);
  if (resource == site.resources.end()) return no_card(404, asked);
  if (asked.method == "OPTIONS" && site.preflight) return *site.preflight;
  if (asked.method != "GET" && asked.method != "HEAD") return error_response(405);
  return asked.has_body ? error_response(413) : resource->second.response_to(asked.conditions);
}

PocoServer::PocoServer(const ListenAddress &address, StateFolder state)
    : publishing_(std::move(state)),
      site_(std::make_shared<Site>(Edition(), nullptr)),
      threads_(thread_pool(connections_.capacity() + spare_threads)),
      server_(new HandlerFactory(*this), threads_, connections_.listen(address), server_params(threads_.capacity())) {}

PocoServer::~PocoServer() {
  server_.stop();
  connections_.hang_up_all();
  threads_.joinAll();
}

std::shared_ptr<const Site> PocoServer::site() const {
  const std::scoped_lock lock(site_mutex_);
  return site_;
}

void PocoServer::put(const Edition &edition) {
  std::shared_ptr<const Site> next = std::make_shared<Site>(edition, site().get());
  const std::scoped_lock lock(site_mutex_);
  site_.swap(next);
}

void PocoServer::handle(net::HTTPServerRequest &request, ClientSocket &connection) const {
  const Asked asked = asked_in(request);
  if (!asked.keeps_alive) request.response().setKeepAlive(false);
  connection.on_repeat([this, asked, &connection] { answer(asked, connection); });
  answer(asked, connection);
}

void PocoServer::answer(const Asked &asked, ClientSocket &connection) const {
  const auto current = site();
  const Response *response = asked.is_well_formed ? &no_card(404, asked) : &error_response(400);
  try {
    if (asked.is_well_formed && publishing_.is_on()) response = &choose(*current, asked);
  } catch (const std::exception &) {
    // Poco would just drop the connection.
    response = &error_response(500);
  }
  // Straight to the socket: Poco's response streams halve the rate.
  thread_local std::string head;
  head.assign(response->head).append(closing_lines(asked.keeps_alive));
  connection.answer(head, asked.method == "HEAD" ? std::string_view() : response->body, response->body_file.get(),
                    asked.has_body || !asked.is_well_formed ? ClientSocket::Then::hang_up : ClientSocket::Then::go_on);
}

}  // namespace

std::unique_ptr<CardServer> open_server(const ListenAddress &address, StateFolder state) {
  return std::make_unique<PocoServer>(address, std::move(state));
}

}  // namespace cowork
