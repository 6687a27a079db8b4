#pragma once

#include <memory>
#include <vector>

#include "base/json.hpp"
#include "base/module.hpp"

namespace cowork {

/// A JOSE key: P-256 for ES256, Ed25519 for EdDSA, or RSA for RS256.
class Key {
 public:
  Key() = default;
  Key(const Key &) = delete;
  Key &operator=(const Key &) = delete;
  virtual ~Key() = default;

  [[nodiscard]] virtual std::string_view algorithm() const = 0;
  /// Its `kid` is the RFC 7638 thumbprint.
  [[nodiscard]] virtual Json public_jwk() const = 0;
  [[nodiscard]] virtual std::string private_pem() const = 0;

  // Signatures are in JOSE's form.
  [[nodiscard]] virtual std::string sign(std::string_view bytes) const = 0;
  [[nodiscard]] virtual bool verifies(std::string_view bytes, std::string_view signature) const = 0;
};
using SharedKey = std::shared_ptr<const Key>;

struct KeyMaker {
  SharedKey (*generate)(std::string_view algorithm);
  SharedKey (*from_private_pem)(std::string_view pem);
  /// From a JWKS, a JWK, or a PEM key or certificate. Throws if there is no usable one.
  std::vector<SharedKey> (*for_verifying)(std::string_view text);
};

inline const KeyMaker &key_maker() { return from_module<const KeyMaker>("keys", "cowork_key_maker"); }

}  // namespace cowork
