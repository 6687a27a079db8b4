#pragma once

#include "base/json.hpp"
#include "base/limits.hpp"

namespace cowork {

enum class JsonSyntax : uint8_t { strict, with_comments /* and trailing commas */ };

/// The only way text becomes JSON here. RapidJSON alone crashes on deep nesting, misreads some
/// numbers, and lets bad UTF-8 and repeated keys through. An error gives line and column, and
/// quotes no value, since the text may hold secrets.
Json parse_json(std::string_view text, JsonSyntax syntax = JsonSyntax::strict, int max_depth = limits::json_depth);

/// For text where anything but JSON is simply passed over.
std::optional<Json> try_parse_json(std::string_view text);

/// Nothing if the file does not exist. Errors name the file.
std::optional<Json> read_json_file(const Path &path, size_t max_bytes, JsonSyntax syntax = JsonSyntax::strict);

}  // namespace cowork
