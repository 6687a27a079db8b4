#pragma once

#include <algorithm>

#include "base/text.hpp"

namespace cowork {

// RapidJSON's schemas ignore "format", and its patterns are unsafe, so these are checked in code.

inline bool is_absolute_uri(std::string_view text) {
  const std::string lower = ascii_lower(text);
  const size_t colon = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.");
  return colon != std::string::npos && lower[colon] == ':' && lower[0] >= 'a' && colon + 1 < lower.size() &&
         std::ranges::none_of(lower, [](char c) { return static_cast<unsigned char>(c) <= ' '; });
}

inline bool is_web_url(std::string_view text) {
  const std::string lower = ascii_lower(text);
  return is_absolute_uri(text) && (lower.starts_with("https://") || lower.starts_with("http://")) &&
         !lower.ends_with("://");
}

}  // namespace cowork
