#pragma once

#include <optional>
#include <string>
#include <string_view>

// The ciphers that CoWork's settings are sealed with. Each gives nothing if the key does not fit.
namespace cowork::cowork_os {

std::optional<std::string> open_aes_gcm(std::string_view key, std::string_view iv, std::string tag,
                                        std::string_view ciphertext);

/// Chromium's OSCrypt. Only the padding is checked, and that of a wrong password passes once in 256 times.
std::optional<std::string> open_os_crypt(const std::string &password, int rounds, std::string_view ciphertext);

}  // namespace cowork::cowork_os
