#pragma once

#include "base/json.hpp"

namespace cowork {

/// The bytes at a SOURCE: a file, "-", or a URL.
std::string source_bytes(const std::string &source);

/// Takes off the wrapper that CoWork's `--json` puts around a card.
Json parse_card(std::string_view bytes);

/// Both, and throws if the result is plainly no card.
Json read_card(const std::string &source);

}  // namespace cowork
