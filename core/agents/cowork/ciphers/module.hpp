#pragma once

#include <optional>

#include "base/module.hpp"

namespace cowork::cowork_os {

/// What CoWork's settings are sealed with. Each `open` gives nothing if the key does not fit.
struct Ciphers {
  /// 32 bytes, by PBKDF2 with SHA-512.
  std::string (*derive_key)(const std::string &password, const std::string &salt, int rounds);
  std::optional<std::string> (*open_aes_gcm)(std::string_view key, std::string_view iv, std::string tag,
                                             std::string_view ciphertext);
  /// Chromium's OSCrypt. Only the padding is checked, and that of a wrong password passes once in 256 times.
  std::optional<std::string> (*open_os_crypt)(const std::string &password, int rounds, std::string_view ciphertext);
};

inline const Ciphers &ciphers() { return from_module<const Ciphers>("ciphers", "cowork_ciphers"); }

}  // namespace cowork::cowork_os
