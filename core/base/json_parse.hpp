#pragma once

#include <functional>
#include <span>

#include "base/json.hpp"
#include "base/limits.hpp"

namespace cowork {

enum class JsonSyntax : uint8_t {
  strict,
  /// For what another program wrote, as JavaScript reads it: of a repeated key the last value counts,
  /// and half of a surrogate pair is no error, but becomes U+FFFD.
  foreign,
  /// The same, with comments and trailing commas.
  with_comments,
  with_only_comments,
};

struct JsonReading {
  JsonSyntax syntax = JsonSyntax::strict;
  int max_depth = limits::json_depth;
  /// Is given the keys that lead to each member. One that it refuses is checked, but not kept.
  std::function<bool(std::span<const std::string_view> keys)> wants;
  /// Hears of each member that `wants` is asked about, and where its key starts, not counting a byte order mark.
  std::function<void(std::span<const std::string_view> keys, size_t offset)> on_key;
  bool stops_after_value = false;  // what follows the first value is not looked at
};

/// The only way text becomes JSON here. RapidJSON alone crashes on deep nesting, misreads some
/// numbers, and lets bad UTF-8 and repeated keys through. An error gives line and column, and
/// quotes no value, since the text may hold secrets.
Json parse_json(std::string_view text, const JsonReading &reading = {});

/// For text where anything but JSON is simply passed over.
std::optional<Json> try_parse_json(std::string_view text, const JsonReading &reading = {});

/// Nothing if the file does not exist. Errors name the file.
std::optional<Json> read_json_file(const Path &path, size_t max_bytes, const JsonReading &reading = {});

}  // namespace cowork
