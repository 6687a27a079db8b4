#include "switches.hpp"

#include "base/text.hpp"

namespace cowork {
namespace {

bool is_gemini_enablement(const Path &file) { return file.filename() == "mcp-server-enablement.json"; }

bool claude_code_disables(JsonView settings, const ConnectorDefinition &connector) {
  if (settings["disabledMcpServers"].lists(connector.id) ||
      settings["deniedMcpServers"].find("serverName", connector.id).exists())
    return true;
  if (settings["disabledMcpjsonServers"].lists(connector.id) && connector.origin.file.filename() == ".mcp.json")
    return true;
  // We cannot know which project the agent works in, and a disabled server must never be started.
  for (const JsonMember project : settings["projects"].members()) {
    if (claude_code_disables(project.value, connector)) return true;
  }
  return false;
}

void apply_claude_code(JsonView settings, ConnectorDefinition &connector) {
  if (claude_code_disables(settings, connector)) connector.enabled = false;
  const std::string server = "mcp__" + connector.id;
  for (const std::string &rule : settings["permissions"]["deny"].strings()) {
    if (rule.starts_with("mcp__")) connector.filter.hidden.push_back({server + "__", rule == server ? "*" : rule});
  }
}

void apply_zed(JsonView agent, ConnectorDefinition &connector) {
  const JsonView profile = agent["profiles"][agent["default_profile"].text_or("write")];
  if (profile["enable_all_context_servers"].is_false()) connector.filter.only.emplace();
  for (const auto [tool, on] : profile["context_servers"][connector.id]["tools"].members()) {
    if (on.is_false()) connector.filter.hidden.push_back({"", std::string(tool)});
    if (on.is_true() && connector.filter.only) connector.filter.only->emplace_back(tool);
  }
}

void apply_opencode(JsonView tools, ConnectorDefinition &connector) {
  const std::string prefix = connector.id + '_';
  for (const auto [glob, on] : tools.members()) {
    if (on.is_false()) connector.filter.hidden.push_back({prefix, std::string(glob)});
    // Hiding a tool that a later rule brings back would understate what the agent can do.
    if (on.is_true() && glob.starts_with(connector.id)) connector.filter.hidden.clear();
  }
}

}  // namespace

bool is_switched_off(JsonView entry) { return entry["enabled"].is_false() || entry["disabled"].is_true(); }

void apply_own_switches(JsonView entry, ConnectorDefinition &connector) {
  for (const auto *flag : {"enabled", "disabled"}) {
    if (!entry[flag].is_null() && !entry[flag].boolean())
      throw Error("its \"", flag, "\" must be true or false, without quotes");
  }
  connector.enabled = !is_switched_off(entry);
  for (const auto *key : {"enabled_tools", "includeTools"}) {
    if (entry[key].is_array()) connector.filter.only = entry[key].strings();
  }
  for (const auto *key : {"disabled_tools", "excludeTools", "disabledTools"}) {
    for (const std::string &tool : entry[key].strings()) connector.filter.hidden.push_back({"", tool});
  }
}

void apply_file_switches(const Path &file, JsonView document, ConnectorDefinition &connector) {
  // Claude Code and Gemini CLI keep some switches in other files than the servers.
  if (file == connector.origin.file || connector.client == "Claude Code") apply_claude_code(document, connector);
  if (connector.client == "Gemini CLI" && is_gemini_enablement(file) &&
      is_switched_off(document[ascii_lower(connector.id)])) {
    connector.enabled = false;
  }
  if (file != connector.origin.file) return;
  const JsonView gemini = document["mcp"];
  if (gemini["excluded"].lists(connector.id) ||
      (gemini["allowed"].is_array() && !gemini["allowed"].lists(connector.id))) {
    connector.enabled = false;
  }
  apply_zed(document["agent"], connector);
  apply_opencode(document["tools"], connector);
}

void apply_unread_switches(const Path &file, ConnectorDefinition &connector) {
  const bool is_claude_codes = file.parent_path().filename() == ".claude" || file.filename() == ".claude.json";
  if (connector.client == "Claude Code" ? is_claude_codes
                                        : connector.client == "Gemini CLI" && is_gemini_enablement(file)) {
    connector.held_back = concat("it is not started while ", file, ", which may disable it, cannot be read");
  }
}

bool holds_switches(const Path &file, JsonView document) {
  return is_gemini_enablement(file) || file.parent_path().filename() == ".claude" || document["projects"].exists() ||
         document["disabledMcpjsonServers"].exists();
}

}  // namespace cowork
