#include "support/sockets.hpp"

#include <Poco/Net/NetException.h>
#include <Poco/Net/ServerSocket.h>

#include <array>

#include "base/error.hpp"

namespace cowork::test {

std::string Answer::header(std::string_view name) const {
  const size_t start = head.find(concat("\r\n", name, ": "));
  if (start == std::string::npos) return {};
  return head.substr(0, head.find('\r', start + 2)).substr(start + name.size() + 4);
}

Poco::Net::StreamSocket connect_to(uint16_t port) {
  Poco::Net::StreamSocket socket(Poco::Net::SocketAddress("127.0.0.1", port));
  // Shorter than the server's own timeout, so that no test passes by waiting that out.
  socket.setReceiveTimeout({8, 0});
  return socket;
}

void send_text(Poco::Net::StreamSocket &socket, std::string_view text) {
  socket.sendBytes(text.data(), static_cast<int>(text.size()), MSG_NOSIGNAL);
}

std::string read_to_end(Poco::Net::StreamSocket &socket) {
  std::string text;
  std::array<char, 16384> buffer{};
  while (const int count = socket.receiveBytes(buffer.data(), buffer.size()))
    text.append(buffer.data(), static_cast<size_t>(count));
  return text;
}

Answer send_raw(uint16_t port, std::string_view raw_request) {
  auto socket = connect_to(port);
  send_text(socket, raw_request);
  const std::string text = read_to_end(socket);
  const size_t end = text.find("\r\n\r\n");
  if (end == std::string::npos) throw Error("no HTTP answer: ", text);
  return {std::stoi(text.substr(9, 3)), text.substr(0, end + 2), text.substr(end + 4)};
}

Answer request(uint16_t port, std::string_view method, std::string_view target, std::string_view header_lines) {
  return send_raw(
      port, concat(method, ' ', target, " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n", header_lines, "\r\n"));
}

uint16_t free_port() { return Poco::Net::ServerSocket(Poco::Net::SocketAddress("127.0.0.1", 0)).address().port(); }

bool is_listening(uint16_t port) {
  try {
    connect_to(port);
    return true;
  } catch (const Poco::Net::ConnectionRefusedException &) {
    return false;
  }
}

}  // namespace cowork::test
