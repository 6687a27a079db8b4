#pragma once

#include "base/schema.hpp"
#include "base/toml.hpp"

namespace cowork {

/// config.toml, or one table of it.
struct Config {
  Path file;            // empty if there is none
  std::string pointer;  // of this table in the file
  Json values;
  Lines lines;

  JsonView operator[](std::string_view key) const { return values[key]; }
  [[nodiscard]] Config plugin_table(std::string_view id) const;

  /// "FILE:LINE" of the value at `value_pointer`, or of the nearest table around it.
  [[nodiscard]] std::string place_of(std::string_view value_pointer) const;
  /// Throws with file, line, key and cause for each fault.
  void check(const Schema &schema) const;
};

/// Empty if there is no such file. Throws if it is wrong.
Config read_config(const Path &file);

}  // namespace cowork
