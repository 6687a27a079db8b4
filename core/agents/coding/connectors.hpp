#pragma once

#include "base/environment.hpp"
#include "configuration.hpp"

namespace cowork::coding {

/// A file with servers, or with switches for them.
struct ServerFile {
  mcp_clients::ClientFile file;
  bool is_the_projects = false;    // or is loaded only because the project says so
  Environment projects_variables;  // those that the project's settings add to `file.variables`
};

ServerFile server_file(const Configuration &configuration, const SettingsFile &settings);

/// The agent's connectors, by its MCP dialect. Those that the project defines, alters or switches on start only when
/// they are named, and the user's own start away from a project that is not trusted exactly.
Known<std::vector<ConnectorDefinition>> connectors_in(const Configuration &configuration,
                                                      const std::vector<ServerFile> &files);

}  // namespace cowork::coding
