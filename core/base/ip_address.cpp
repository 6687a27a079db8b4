#include "base/ip_address.hpp"

#include <netdb.h>
#include <netinet/in.h>

#include <bitset>
#include <charconv>
#include <memory>
#include <span>

#include "base/text.hpp"

namespace cowork {
namespace {

/// As 32 or 128 zeros and ones. Empty if it is no address.
std::string bits_of(const std::string &host) {
  addrinfo hints{};
  hints.ai_flags = AI_NUMERICHOST;
  addrinfo *found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0) return {};
  const std::unique_ptr<addrinfo, void (*)(addrinfo *)> owner(found, freeaddrinfo);
  const auto bytes = [](const auto &address) {
    return std::span<const std::byte>(std::as_bytes(std::span(&address, 1)));
  };
  std::string bits;
  for (const std::byte byte : found->ai_family == AF_INET
                                  ? bytes(reinterpret_cast<const sockaddr_in *>(found->ai_addr)->sin_addr)
                                  : bytes(reinterpret_cast<const sockaddr_in6 *>(found->ai_addr)->sin6_addr))
    bits += std::bitset<8>(std::to_integer<unsigned>(byte)).to_string();
  return bits;
}

}  // namespace

bool is_ip_address(const std::string &host) { return !bits_of(host).empty(); }

bool network_holds(std::string_view network, const std::string &address) {
  const auto parts = split(network, '/');
  const std::string start = bits_of(std::string(parts[0]));
  const std::string bits = bits_of(address);
  size_t fixed = start.size();
  if (parts.size() > 1) {
    const std::string_view digits = parts[1];
    const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), fixed);
    if (error != std::errc() || stop != digits.data() + digits.size()) return false;
  }
  return !bits.empty() && bits.size() == start.size() && fixed <= bits.size() &&
         bits.starts_with(start.substr(0, fixed));
}

bool is_loopback_address(const std::string &host) {
  return network_holds("127.0.0.0/8", host) || network_holds("::1", host) ||
         network_holds("::ffff:127.0.0.0/104", host);
}

}  // namespace cowork
