#pragma once

#include "base/json_parse.hpp"

namespace cowork {

/// The bytes at a SOURCE: a file, "-", or a URL.
std::string source_bytes(const std::string &source);

/// Throws if they are plainly no card.
Json read_card(const std::string &source, JsonSyntax syntax = JsonSyntax::foreign);

}  // namespace cowork
