#include "http/connections.hpp"

#include <Poco/Net/NetException.h>
#include <Poco/Net/ServerSocketImpl.h>
#include <poll.h>
#include <sys/resource.h>

#include <algorithm>

#include "base/system.hpp"
#include "http/responses.hpp"

namespace cowork {
namespace {

namespace net = Poco::Net;

class Acceptor : public net::ServerSocketImpl {
 public:
  explicit Acceptor(Connections &connections) : connections_(connections) {}

  SocketImpl *acceptConnection(net::SocketAddress &client) override {
    sockaddr_storage peer{};
    socklen_t size = sizeof peer;
    const int descriptor = ::accept(sockfd(), reinterpret_cast<sockaddr *>(&peer), &size);
    if (descriptor < 0) throw net::NetException(errno_text());
    client = net::SocketAddress(reinterpret_cast<sockaddr *>(&peer), size);
    return new ClientSocket(descriptor, client, connections_);
  }

 private:
  Connections &connections_;
};

struct ListeningSocket : net::ServerSocket {
  explicit ListeningSocket(Connections &connections) : ServerSocket(new Acceptor(connections), true) {}
};

}  // namespace

ClientSocket::ClientSocket(int descriptor, const net::SocketAddress &peer, Connections &all)
    : StreamSocketImpl(descriptor), all_(all), peer_(peer), own_(StreamSocketImpl::address()) {
  // Poco sets only the one for receiving, and a client that reads nothing would hold its thread.
  StreamSocketImpl::setSendTimeout({timeout.count(), 0});
  all_.add(*this);
}

ClientSocket::~ClientSocket() { all_.remove(*this); }

void ClientSocket::refuse() {
  const Response &refusal = error_response(400);
  answer(refusal.head + closing_lines(false), refusal.body, nullptr, Then::hang_up);
}

void ClientSocket::close() {
  // At some faults, such as a Content-Length that is no number, Poco hangs up without a word.
  if (request_bytes_ > 0) refuse();
  // First, so that nobody shuts down a descriptor whose number has been reused.
  all_.remove(*this);
  StreamSocketImpl::close();
}

bool ClientSocket::fill() {
  ssize_t count = -1;
  do {
    count = recv(sockfd(), buffer_.data(), buffer_.size(), 0);
  } while (count < 0 && errno == EINTR);
  unread_ = {buffer_.data(), static_cast<size_t>(std::max<ssize_t>(count, 0))};
  return count > 0;
}

void ClientSocket::on_repeat(std::function<void()> answer_again) {
  // The bytes stand for this request only if they held all of it and no other.
  const bool is_all_of_it = !std::exchange(answered_last_input_, true) && request_bytes_ == last_input_.size();
  answer_again_ = is_all_of_it ? std::move(answer_again) : nullptr;
}

void ClientSocket::keep_repeating() {
  const int flags = ::fcntl(sockfd(), F_GETFL);
  ::fcntl(sockfd(), F_SETFL, flags | O_NONBLOCK);
  may_block_ = false;
  all_.repeater().stand_in(sockfd(), [this] {
    if (!fill() || unread_ != last_input_) return false;
    unread_ = {};
    answer_again_();
    return unsent_.empty();
  });
  may_block_ = true;
  ::fcntl(sockfd(), F_SETFL, flags);
  if (!unsent_.empty()) answer({}, std::exchange(unsent_, {}), nullptr, Then::go_on);
}

// Poco asks this between requests, once it holds no more input. Reading at once saves the poll; the socket's timeout
// bounds it.
bool ClientSocket::poll(const Poco::Timespan & /*wait*/, int /*mode*/) {
  if (unread_.empty() && !fill()) return false;
  // RFC 9112 has a server pass over an empty line before a request.
  if (unread_.starts_with("\r\n")) unread_.remove_prefix(2);
  while (!unread_.empty() || fill()) {
    if (!answer_again_ || unread_ != last_input_) {
      last_input_ = unread_;
      answered_last_input_ = false;
      return true;
    }
    unread_ = {};
    answer_again_();
    keep_repeating();
  }
  return false;
}

int ClientSocket::receiveBytes(void *buffer, int length, int /*flags*/) {
  on_this_thread = this;
  if (request_bytes_ > 0 && Clock::now() > request_deadline_) throw net::MessageException("too slow");
  // Poco would take the end of the stream for the end of a request's headers.
  if (unread_.empty() && !fill()) throw net::MessageException("cut short");
  if (request_bytes_ == 0) request_deadline_ = Clock::now() + timeout;
  const size_t count = unread_.copy(static_cast<char *>(buffer), static_cast<size_t>(length));
  unread_.remove_prefix(count);
  request_bytes_ += count;
  if (request_bytes_ > max_request_bytes) throw net::MessageException("too large");
  // Poco would wait for the end of a line, which a TLS handshake need not have.
  if (request_bytes_ == count && *static_cast<const char *>(buffer) == '\x16') throw net::MessageException("TLS");
  return static_cast<int>(count);
}

// All that Poco writes by itself is a bare 400, once it is kept from inviting a body.
int ClientSocket::sendBytes(const void * /*buffer*/, int length, int /*flags*/) {
  refuse();
  return length;
}

ssize_t ClientSocket::send_some(std::string_view head, std::string_view body, size_t sent,
                                const Descriptor *body_file) {
  const size_t sent_of_body = sent - std::min(sent, head.size());
  head.remove_prefix(sent - sent_of_body);
  body.remove_prefix(sent_of_body);
  if (body_file != nullptr && !body.empty())
    return system::send_with_file(sockfd(), head, *body_file, sent_of_body, body.size());
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): sendmsg() only reads.
  const auto part = [](std::string_view text) { return iovec{const_cast<char *>(text.data()), text.size()}; };
  std::array parts = {part(head), part(body)};
  const msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
  return sendmsg(sockfd(), &message, 0);
}

void ClientSocket::answer(std::string_view head, std::string_view body, const Descriptor *body_file, Then then) {
  const Clock::time_point start = Clock::now();
  waiting_since_.store(start, std::memory_order_relaxed);
  request_bytes_ = 0;
  for (size_t sent = 0; sent < head.size() + body.size();) {
    const ssize_t count = send_some(head, body, sent, body_file);
    if (count < 0 && errno == EAGAIN && !may_block_) {
      unsent_ = concat(head, body).substr(sent);
      return;
    }
    if ((count < 0 && errno != EINTR) || Clock::now() > start + timeout) {
      ::shutdown(sockfd(), SHUT_RDWR);
      return;
    }
    sent += static_cast<size_t>(std::max<ssize_t>(count, 0));
  }
  if (then == Then::go_on) return;
  // Closing on unread input resets the connection, and the client would never see the answer.
  ::shutdown(sockfd(), SHUT_WR);
  pollfd input{sockfd(), POLLIN, 0};
  while (Clock::now() < start + 1s && ::poll(&input, 1, 200) > 0 && fill()) {
  }
  unread_ = {};
}

Connections::Connections() {
  constexpr rlim_t for_other_files = 512;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 4096));
  setrlimit(RLIMIT_NOFILE, &files);
  capacity_ = std::min<size_t>(capacity_, files.rlim_cur - std::min(for_other_files, files.rlim_cur / 4));
}

net::ServerSocket Connections::listen(const ListenAddress &address) {
  ListeningSocket socket(*this);
  try {
    // Poco's shorter forms set SO_REUSEPORT, with which a second server binds the port silently.
    socket.bind(net::SocketAddress(address.host, address.port), true, false);
    socket.listen(capacity());
  } catch (const Poco::Exception &error) {
    throw Error("cannot listen on ", address.host, " port ", address.port, ": ",
                error.code() == EADDRINUSE ? "it is in use; stop what listens there, or choose another with --port"
                                           : error.displayText() + "; check --host and --port");
  }
  return socket;
}

void Connections::add(ClientSocket &connection) {
  const std::scoped_lock lock(mutex_);
  if (open_.size() >= capacity_) {
    const auto oldest =
        std::ranges::min_element(open_, {}, [](const ClientSocket *other) { return other->waiting_since_.load(); });
    shutdown((*oldest)->sockfd(), SHUT_RDWR);
    open_.erase(oldest);
  }
  open_.insert(&connection);
  if (closed_) shutdown(connection.sockfd(), SHUT_RDWR);
}

void Connections::remove(ClientSocket &connection) {
  const std::scoped_lock lock(mutex_);
  open_.erase(&connection);
}

void Connections::hang_up_all() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (const ClientSocket *connection : open_) shutdown(connection->sockfd(), SHUT_RDWR);
}

}  // namespace cowork
