#pragma once

#include <openssl/types.h>

#include <memory>
#include <vector>

#include "base/json.hpp"

namespace cowork {

/// A JOSE key: P-256 for ES256, Ed25519 for EdDSA, or RSA for RS256.
class Key {
 public:
  static Key generate(std::string_view algorithm);
  static Key from_private_pem(std::string_view pem);
  /// From a JWKS, a JWK, or a PEM key or certificate. Throws if there is no usable one.
  static std::vector<Key> for_verifying(std::string_view text);

  [[nodiscard]] std::string_view algorithm() const { return algorithm_; }
  /// Its `kid` is the RFC 7638 thumbprint.
  [[nodiscard]] Json public_jwk() const;
  [[nodiscard]] std::string private_pem() const;

  // Signatures are in JOSE's form.
  [[nodiscard]] std::string sign(std::string_view bytes) const;
  [[nodiscard]] bool verifies(std::string_view bytes, std::string_view signature) const;

 private:
  explicit Key(EVP_PKEY *key);
  static Key from_jwk(JsonView jwk);

  std::shared_ptr<EVP_PKEY> key_;
  std::string_view algorithm_;
};

}  // namespace cowork
