#include <algorithm>

#include "dialects.hpp"

namespace cowork::mcp_clients {

void apply_gemini_cli(const Files &files, Server &server) {
  ConnectorDefinition &connector = server.connector;
  std::optional<std::vector<std::string>> allowed;
  for (const ClientFile *file : files) {
    const JsonView settings = file->document;
    if (file->is_named("mcp-server-enablement.json")) {
      if (settings[ascii_lower(trim(server.key))]["enabled"].is_false()) connector.enabled = false;
      continue;
    }
    if (settings["mcp"]["excluded"].lists(server.key)) connector.enabled = false;
    if (const JsonView list = settings["mcp"]["allowed"]; list.is_array()) {
      if (!allowed) allowed = list.strings();
      std::erase_if(*allowed, [&](const std::string &name) { return !list.lists(name); });
    }
    for (const std::string &tool : settings["tools"]["exclude"].strings()) {
      connector.filter.rules.push_back({glob_for(tool), false});
      connector.filter.rules.push_back({glob_for(tool), false, concat("mcp_", server.key, '_')});
    }
  }
  // An empty list is no limit, though `gemini mcp list` then calls every server blocked.
  if (allowed && !allowed->empty() && std::ranges::count(*allowed, server.key) == 0) connector.enabled = false;
}

}  // namespace cowork::mcp_clients
