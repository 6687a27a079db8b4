#pragma once

#include "kit/request.hpp"

namespace cowork {

struct Roster {
  /// The agent's in their order, then imported ones, then the config's by name.
  std::vector<ConnectorDefinition> connectors;
  /// False if the agent could not tell which it has.
  bool knows_the_agents = true;
  bool may_grow = false;  // something could not be read for a reason that may pass
};

/// Reports a warning and a gap for whatever could not be read. Starts and connects to nothing.
Roster read_roster(const Request &request, ConnectorDetail detail);

std::vector<Path> imported_files(const Request &request);

}  // namespace cowork
