#pragma once

#include "connector.hpp"
#include "profile/request.hpp"

namespace cowork {

/// How much of CoWork's sealed settings a caller needs. Only the last is slow.
enum class Depth : uint8_t { enabled_only, with_disabled, with_definitions };

struct Roster {
  /// CoWork's in their order, then imported ones, then the config's by name.
  std::vector<Connector> connectors;
  /// False if there is no profile, or CoWork's settings are unreadable.
  bool knows_coworks = true;
};

/// Reports a warning and a gap for whatever could not be read. Starts and connects to nothing.
Roster read_roster(const Request &request, Depth depth);

std::vector<Path> imported_files(const Request &request);

}  // namespace cowork
