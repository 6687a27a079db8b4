#pragma once

#include "base/json.hpp"

namespace cowork {

/// TOML as JSON, so that one kind of schema checks everything. Dates become strings.
/// If `lines` is given, it becomes an object from each JSON pointer to its line.
Json parse_toml(std::string_view text, Json *lines = nullptr);

}  // namespace cowork
