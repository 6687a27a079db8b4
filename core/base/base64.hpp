#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cowork {

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

/// The unpadded, URL-safe form that JOSE uses.
std::string to_base64url(std::string_view bytes);
std::optional<std::string> from_base64url(std::string_view text);

/// OpenSSL's view of a string.
inline const unsigned char *bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char *>(text.data());
}
inline unsigned char *writable_bytes_of(std::string &text) { return reinterpret_cast<unsigned char *>(text.data()); }

}  // namespace cowork
