#include "base/base64.hpp"

#include <algorithm>
#include <boost/beast/core/detail/base64.hpp>

#include "base/text.hpp"

namespace cowork {

namespace codec = boost::beast::detail::base64;

std::string to_base64(std::string_view bytes) {
  std::string text(codec::encoded_size(bytes.size()), '\0');
  codec::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  text = trim(text);
  if (text.size() % 4 != 0) return std::nullopt;
  std::string bytes(codec::decoded_size(text.size()), '\0');
  // It stops at the padding, or at a letter that is not base64's.
  const auto [size, taken] = codec::decode(bytes.data(), text.data(), text.size());
  if (!is_one_of(text.substr(taken), {"", "=", "=="})) return std::nullopt;
  bytes.resize(size);
  return bytes;
}

std::string to_base64url(std::string_view bytes) {
  std::string text = to_base64(bytes);
  std::ranges::transform(text, text.begin(), [](char c) { return c == '+' ? '-' : c == '/' ? '_' : c; });
  text.resize(text.find_last_not_of('=') + 1);
  return text;
}

std::optional<std::string> from_base64url(std::string_view text) {
  std::string padded(text);
  std::ranges::replace(padded, '-', '+');
  std::ranges::replace(padded, '_', '/');
  padded.resize((padded.size() + 3) / 4 * 4, '=');
  return from_base64(padded);
}

}  // namespace cowork
