#include "dialects.hpp"

namespace cowork::mcp_clients {
namespace {

/// "ask" hides nothing, and nor does a denial of only some arguments.
bool hides(JsonView action) {
  bool denies_all = action.is_false() || action.text() == "deny";
  for (const auto [arguments, decision] : action.members()) denies_all = arguments == "*" && decision.text() == "deny";
  return denies_all;
}

void add_rules(const std::vector<JsonView> &layers, const Server &server, ToolFilter &filter) {
  // `permission` is laid over `tools`, and a repeated pattern keeps its first place.
  Json actions = Json::object();
  for (const auto *key : {"tools", "permission"}) {
    for (const JsonView layer : layers) {
      const JsonView table = layer[key];
      if (table.is_string()) actions.set("*", table);
      for (const auto [pattern, action] : table.members()) actions.set(pattern, action);
    }
  }
  for (const auto [pattern, action] : actions.members())
    filter.rules.push_back({glob_for(pattern, "*?"), !hides(action), as_identifier(server.key) + '_'});
}

}  // namespace

void apply_opencode(const Files &files, Server &server) {
  ToolFilter &filter = server.connector.filter;
  add_rules(each_of(files, [](const ClientFile *file) { return JsonView(file->document); }), server, filter);
  // One of its agents may switch on again what is off for the rest.
  std::map<std::string_view, std::vector<JsonView>> agents;
  for (const ClientFile *file : files) {
    for (const auto [name, agent] : file->document["agent"].members()) agents[name].push_back(agent);
  }
  for (const auto &[name, layers] : agents)
    add_rules(layers, server, filter.alternatives.emplace_back(ToolFilter{filter.rules}));
}

}  // namespace cowork::mcp_clients
