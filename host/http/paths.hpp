#pragma once

#include <string_view>

namespace cowork {

inline constexpr std::string_view card_path = "/.well-known/agent-card.json";
inline constexpr std::string_view jwks_path = "/.well-known/jwks.json";

}  // namespace cowork
