#pragma once

#include "base/module.hpp"
#include "event.hpp"

namespace cowork::logs {

class Notes;
class Value;

/// Where an agent's logs are, and how it writes them. Each agent's `log_format.cpp` exports one.
struct Format {
  /// How many levels of folders lie between a place and its deepest logs.
  int depth;
  /// By its name alone. A name that ends in .zst is compressed, and one in .json is a single value.
  bool (*is_log)(std::string_view name);
  /// By its first bytes alone. Only a line that surely does not matter may be skipped.
  bool (*can_skip)(std::string_view start);
  /// How each line that matters starts, if the agent may append one to a line that a crash tore.
  std::string_view line_start;
  /// Throws if the line cannot be understood.
  void (*read_line)(Value line, Notes &notes);
  std::string_view omitted;
};

struct Place {
  Path folder;
  std::string project;  // if its logs do not say
};

struct Places {
  Path home;  // of the agent's own files; each has a cache of its own
  std::vector<Place> all;
};

}  // namespace cowork::logs

#define COWORK_LOG_FORMAT(name) COWORK_EXPORTED const cowork::logs::Format name
