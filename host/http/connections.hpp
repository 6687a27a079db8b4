#pragma once

#include <Poco/Net/ServerSocket.h>
#include <Poco/Net/StreamSocketImpl.h>

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <set>

#include "base/clock.hpp"
#include "http/address.hpp"
#include "http/repeater.hpp"

namespace cowork {

class Connections;

/// The socket that Poco's server reads a client through. Poco's own has a timeout for each read,
/// so a dripping client holds a thread for ever, and it spends six system calls on each request
/// that this one does not need.
class ClientSocket : public Poco::Net::StreamSocketImpl {
 public:
  static constexpr auto timeout = 10s;  // to stay idle, to send a request, and to take the answer
  static constexpr size_t max_request_bytes = 32768;

  ClientSocket(int descriptor, const Poco::Net::SocketAddress &peer, Connections &all);

  /// The one whose request this thread has just read. Poco serves a connection on one thread.
  static ClientSocket &serving() { return *on_this_thread; }

  enum class Then : uint8_t { go_on, hang_up };
  /// `body_file`, unless it is null, holds `body` too, and the kernel sends from it without copying.
  void answer(std::string_view head, std::string_view body, const Descriptor *body_file, Then then);

  /// A client that polls sends the same bytes each time. While it does, `answer_again` stands in for Poco, whose
  /// parsing costs more than all else. Call it before answer().
  void on_repeat(std::function<void()> answer_again);

  bool poll(const Poco::Timespan &wait, int mode) override;
  int receiveBytes(void *buffer, int length, int flags) override;
  int sendBytes(const void *buffer, int length, int flags) override;
  using StreamSocketImpl::receiveBytes;
  using StreamSocketImpl::sendBytes;
  Poco::Net::SocketAddress peerAddress() override { return peer_; }
  Poco::Net::SocketAddress address() override { return own_; }
  void close() override;

 protected:
  ~ClientSocket() override;

 private:
  friend class Connections;
  bool fill();
  ssize_t send_some(std::string_view head, std::string_view body, size_t sent, const Descriptor *body_file);
  void refuse();
  void keep_repeating();

  static inline thread_local ClientSocket *on_this_thread = nullptr;
  Connections &all_;
  Poco::Net::SocketAddress peer_, own_;
  std::array<char, 1024> buffer_{};
  std::string_view unread_;
  std::atomic<Clock::time_point> waiting_since_ = Clock::now();
  Deadline request_deadline_ = Clock::now() + timeout;
  size_t request_bytes_ = 0;
  std::string last_input_;  // what was there when Poco last waited for a request
  bool answered_last_input_ = false;
  std::function<void()> answer_again_;
  bool may_block_ = true;
  std::string unsent_;  // of an answer that would have blocked
};

/// Accepts connections, and sheds the one that has waited longest when there are too many.
class Connections {
 public:
  Connections();

  /// Throws if the address is in use, also by another cowork-host.
  Poco::Net::ServerSocket listen(const ListenAddress &address);
  [[nodiscard]] int capacity() const { return static_cast<int>(capacity_); }
  /// Ends each one, and any that is accepted later.
  void hang_up_all();

  Repeater &repeater() { return repeater_; }
  void add(ClientSocket &connection);
  void remove(ClientSocket &connection);

 private:
  size_t capacity_ = 1000;
  std::mutex mutex_;
  std::set<ClientSocket *> open_;
  bool closed_ = false;
  Repeater repeater_;
};

}  // namespace cowork
