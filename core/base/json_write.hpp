#pragma once

#include "base/json.hpp"

namespace cowork {

std::string compact_json(const JsonView &value);

/// Indented, with a final newline, and safe to show on a terminal.
std::string pretty_json(const JsonView &value);

/// RFC 8785: the same bytes for the same content.
std::string canonical_json(const JsonView &value);

/// The shortest spelling that reads back the same, as ECMAScript writes it.
std::string number_text(double number);

}  // namespace cowork
