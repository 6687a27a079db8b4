#pragma once

#include <string>
#include <string_view>

namespace cowork {

/// 32 bytes.
std::string sha256(std::string_view bytes);
std::string sha256_hex(std::string_view bytes);

}  // namespace cowork
