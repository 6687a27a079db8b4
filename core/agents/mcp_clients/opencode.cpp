#include "dialects.hpp"

namespace cowork::mcp_clients {
namespace {

/// "ask" hides nothing, and nor does a denial of only some arguments.
bool hides(JsonView action) {
  bool denies_all = action.is_false() || action.text() == "deny";
  for (const auto [arguments, decision] : action.members()) denies_all = arguments == "*" && decision.text() == "deny";
  return denies_all;
}

}  // namespace

void apply_opencode(const Files &files, Server &server) {
  // `permission` is laid over `tools`, and a repeated pattern keeps its first place.
  Json actions = Json::object();
  for (const auto *key : {"tools", "permission"}) {
    for (const ClientFile *file : files) {
      const JsonView table = file->document[key];
      if (table.is_string()) actions.set("*", table);
      for (const auto [pattern, action] : table.members()) actions.set(pattern, action);
    }
  }
  for (const auto [pattern, action] : actions.members())
    server.connector.filter.rules.push_back({glob_for(pattern, "*?"), !hides(action), as_identifier(server.key) + '_'});
}

}  // namespace cowork::mcp_clients
