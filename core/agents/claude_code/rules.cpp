#include "claude_code.hpp"

namespace cowork::claude_code {
namespace {

bool fits(std::string_view pattern, const std::string &name) { return glob_fits(glob_for(pattern, "*"), name); }

/// The tool whose rules with a specifier speak for `name`.
std::string_view ruled_through(const std::string &name) {
  return ClaudeCode::facts()["tools"][name]["ruled_as"].text_or(name);
}

bool covers_everything(std::string_view tool, std::string_view specifier) {
  if (tool == "Edit" || tool == "Read") return is_one_of(specifier, {"**", "./**", "/**", "//**", "**/*", "./**/*"});
  return specifier == "domain:*" || (!specifier.empty() && specifier.find_first_not_of('*') == std::string_view::npos);
}

}  // namespace

Rule::Rule(std::string_view text) {
  text = trim(text);
  const size_t open = text.ends_with(')') ? text.find('(') : std::string_view::npos;
  tool = ClaudeCode::facts()["old_names"][text.substr(0, open)].text_or(text.substr(0, open));
  if (open != std::string_view::npos) specifier = text.substr(open + 1, text.size() - open - 2);
  if (specifier == "*" || specifier == "") specifier.reset();
}

bool Rule::hides(const std::string &name) const { return !specifier && fits(tool, name); }

Rule::Reach Rule::over_tool(const std::string &name, bool allows) const {
  // A glob allows nothing here.
  if (!specifier) return tool == name || (!allows && fits(tool, name)) ? Reach::all : Reach::none;
  if (tool != ruled_through(name)) return Reach::none;
  return covers_everything(tool, *specifier) ? Reach::all : Reach::some;
}

Rule::Reach Rule::over_connector(std::string_view id, bool allows) const {
  const std::string server = "mcp__" + as_identifier(id);
  if (specifier) return Reach::none;
  if (tool == server || tool == server + "__*") return Reach::all;
  if (tool.starts_with(server + "__")) return Reach::some;
  if (allows || !contains(tool, "*")) return Reach::none;
  if (fits(tool, server + "__\n")) return Reach::all;
  // As in mcp__*__write_*.
  const std::string_view before_tool = std::string_view(tool).substr(0, tool.rfind("__"));
  return fits(before_tool, server) || tool.starts_with('*') ? Reach::some : Reach::none;
}

std::vector<PermissionRule> ClaudeCode::rules() const {
  const bool only_managed = std::ranges::any_of(settings, [](const SettingsFile &file) {
    return file.scope == Scope::system && file.values["allowManagedPermissionRulesOnly"].is_true();
  });
  std::vector<PermissionRule> all;
  for (const SettingsFile &file : settings) {
    if (only_managed && file.scope != Scope::system) continue;
    for (const std::string_view decision : {"deny", "ask", "allow"}) {
      if (decision == "allow" && file.is_the_projects() && !is_trusted) continue;
      for (const std::string &text : file.values["permissions"][decision].strings())
        all.push_back({decision, text, {file.path, concat("/permissions/", decision), text}});
    }
  }
  return all;
}

coding::Conditions ClaudeCode::conditions() const {
  const bool denies_bash = std::ranges::any_of(
      rules(), [](const PermissionRule &rule) { return rule.decision == "deny" && Rule(rule.text).hides("Bash"); });
  const auto agent = subagents.find((*this)["agent"].string());
  const Payment paid = payment();
  return coding::those_that_hold({
      {"cron", !is_set("CLAUDE_CODE_DISABLE_CRON")},
      {"bash", !denies_bash},
      {"search", denies_bash || (agent != subagents.end() && !agent->second["tools"].empty())},
      {"powershell", is_set("CLAUDE_CODE_USE_POWERSHELL_TOOL")},
      {"login", paid != Payment::key},
      {"todos", model_generation().value_or(99) <= 46 || is_set("CLAUDE_CODE_ENABLE_TODO_TOOLS")},
      {"tool_search", !is_one_of(ascii_lower(variable("ENABLE_TOOL_SEARCH")), {"false", "0"})},
      {"workflows", !(*this)["disableWorkflows"].is_true()},
  });
}

Known<std::vector<BuiltInTool>> ClaudeCode::tools() const {
  std::vector<Rule> denials;
  std::vector<Rule> agents_own;
  for (const PermissionRule &rule : rules()) {
    if (rule.decision == "deny") denials.emplace_back(rule.text);
  }
  if (const auto agent = subagents.find((*this)["agent"].string()); agent != subagents.end()) {
    for (const std::string &text : agent->second.list("tools")) agents_own.emplace_back(text);
    for (const std::string &text : agent->second.list("disallowedTools")) denials.emplace_back(text);
  }
  auto offered = coding::tools_in(facts(), conditions());
  for (BuiltInTool &tool : offered) {
    tool.is_on = std::ranges::none_of(denials, [&](const Rule &rule) { return rule.hides(tool.name); }) &&
                 (agents_own.empty() ||
                  std::ranges::any_of(agents_own, [&](const Rule &rule) { return fits(rule.tool, tool.name); }));
  }
  return {std::move(offered)};
}

}  // namespace cowork::claude_code
