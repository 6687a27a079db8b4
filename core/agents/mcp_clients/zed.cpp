#include "dialects.hpp"

namespace cowork::mcp_clients {

void apply_zed(const Files &files, Server &server) {
  JsonView agent;
  for (const ClientFile *file : files) {
    if (file->document["disable_ai"].is_true()) server.connector.enabled = false;
    if (!agent.exists()) agent = file->document["agent"];
  }
  const std::string_view name = agent["default_profile"].text_or("write");
  const JsonView profile = agent["profiles"][name];
  // Of the built-in profiles only "write" has all servers on. One that does not exist must hide nothing.
  const bool is_like_write = name == "write" || (!profile.exists() && !is_one_of(name, {"ask", "minimal"}));
  auto &rules = server.connector.filter.rules;
  if (!profile["enable_all_context_servers"].boolean().value_or(is_like_write)) rules.push_back({"*", false});
  for (const auto [tool, on] : profile["context_servers"][server.key]["tools"].members()) {
    if (on.boolean()) rules.push_back({glob_for(tool), on.is_true()});
  }
}

}  // namespace cowork::mcp_clients
