#include "base/digest.hpp"

// The EVP interface first loads OpenSSL's providers and configuration, which takes longer than all
// the hashing of a run. These older calls reach the same code directly.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

namespace cowork {

namespace {

std::string sha256_of_joined(std::span<const std::string_view> pieces) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256_CTX context;
  SHA256_Init(&context);
  for (const std::string_view piece : pieces) SHA256_Update(&context, piece.data(), piece.size());
  SHA256_Final(reinterpret_cast<unsigned char *>(digest.data()), &context);
  return digest;
}

}  // namespace

std::string sha256(std::string_view bytes) { return sha256_of_joined({&bytes, 1}); }
std::string sha256_hex(std::string_view bytes) { return sha256_hex_of_joined({&bytes, 1}); }

std::string sha256_hex_of_joined(std::span<const std::string_view> pieces) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const char c : sha256_of_joined(pieces)) {
    const auto byte = static_cast<unsigned char>(c);
    hex += {digits[byte / 16], digits[byte % 16]};
  }
  return hex;
}

}  // namespace cowork
