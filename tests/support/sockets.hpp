#pragma once

#include <Poco/Net/StreamSocket.h>

#include <string>
#include <string_view>

namespace cowork::test {

inline constexpr std::string_view card_path = "/.well-known/agent-card.json";

struct Answer {
  int status = 0;
  std::string head, body;
  /// "" if absent.
  [[nodiscard]] std::string header(std::string_view name) const;
};

Poco::Net::StreamSocket connect_to(uint16_t port);
void send_text(Poco::Net::StreamSocket &socket, std::string_view text);
/// Until the server closes the connection.
std::string read_to_end(Poco::Net::StreamSocket &socket);

Answer send_raw(uint16_t port, std::string_view raw_request);
/// Each of `header_lines` ends in CRLF.
Answer request(uint16_t port, std::string_view method = "GET", std::string_view target = card_path,
               std::string_view header_lines = {});

/// For programs that cannot pick their own.
uint16_t free_port();
bool is_listening(uint16_t port);

}  // namespace cowork::test
