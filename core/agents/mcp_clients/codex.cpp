#include "dialects.hpp"

namespace cowork::mcp_clients {

void apply_codex(const Files &files, Server &server) {
  const Connection &connection = server.connector.connection;
  for (const ClientFile *file : files) {
    const JsonView admitted = file->document["mcp_servers"];
    if (!file->is_named("requirements.toml") || !admitted.is_object()) continue;
    const JsonView wanted = admitted[server.key]["identity"][connection.url.empty() ? "command" : "url"];
    // Later versions also take a pattern here. We do not judge one, so that it hides nothing.
    if (!wanted.is_object() && wanted.text() != (connection.url.empty() ? connection.command : connection.url))
      server.connector.enabled = false;
  }
}

}  // namespace cowork::mcp_clients
