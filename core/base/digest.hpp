#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cowork {

/// 32 bytes.
std::string sha256(std::string_view bytes);
std::string sha256_hex(std::string_view bytes);
std::string sha256_hex_of_joined(std::span<const std::string_view> pieces);

}  // namespace cowork
