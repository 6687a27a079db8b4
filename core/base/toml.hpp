#pragma once

#include <map>

#include "base/json.hpp"

namespace cowork {

/// The line of each value, by its JSON pointer.
using Lines = std::map<std::string, int, std::less<>>;

/// TOML as JSON, so that one kind of schema checks everything. Dates become strings.
Json parse_toml(std::string_view text, Lines *lines = nullptr);

}  // namespace cowork
