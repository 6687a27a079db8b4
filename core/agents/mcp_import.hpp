#pragma once

#include "agents/connector.hpp"
#include "agents/known.hpp"

namespace cowork {

/// The connectors in MCP clients' config files. A bad file or entry is a gap, and costs only itself.
Known<std::vector<ConnectorDefinition>> import_connectors(const std::vector<Path> &paths);

/// Client names and their usual files in the user's home folder.
std::vector<std::pair<std::string, Path>> usual_client_files();

}  // namespace cowork
