#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

// Secrets are told by their names and shapes, so one can be missed.
namespace cowork {

/// As API_KEY, --token or Authorization do.
bool names_a_secret(std::string_view name);

/// `run` has only letters, digits, - and _.
bool looks_like_a_secret(std::string_view run);

inline bool is_name_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
inline bool has_any(std::string_view text, int (*is_kind)(int)) {
  return std::ranges::any_of(text, [&](unsigned char c) { return is_kind(c) != 0; });
}

}  // namespace cowork
