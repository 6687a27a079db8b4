#include "../mcp_clients/dialects.hpp"
#include "claude_code.hpp"
#include "embedded/claude_code_review.hpp"

// Whether one permission rule matches all that another does. In doubt, it does not.
namespace cowork::claude_code {
namespace {

// Stands for a star that is a wildcard. In the narrower pattern, only another one can match it.
constexpr char any_text = '\x01';

bool spans(std::string_view wide, const std::string &narrow) {
  return glob_fits(replace_all(glob_for(wide), {&any_text, 1}, "*"), narrow);
}

std::string with_wildcards(std::string_view pattern) { return replace_all(pattern, "*", {&any_text, 1}); }

/// "a *" and "a:*" are "a" alone, or with arguments.
std::vector<std::string> command_patterns(std::string_view specifier) {
  const std::string start(specifier.substr(0, specifier.size() - std::min<size_t>(2, specifier.size())));
  if (specifier.ends_with(":*") || (specifier.ends_with(" *") && !contains(start, "*")))
    return {start, concat(start, ' ', any_text)};
  return {with_wildcards(specifier)};
}

bool covers_command(std::string_view wide, std::string_view narrow, bool allows) {
  // A rule with a wildcard allows no chain of commands, which a rule for the whole chain does.
  if (allows && (narrow.find_first_of("&;|`<>\n") != std::string_view::npos || contains(narrow, "$("))) return false;
  const auto patterns = command_patterns(wide);
  return std::ranges::all_of(command_patterns(narrow), [&](const std::string &each) {
    return std::ranges::any_of(patterns, [&](const std::string &pattern) { return spans(pattern, each); });
  });
}

/// The first step is where the pattern starts: "/", "~" or ".". The last is "**", as a folder covers what is in it.
std::vector<std::string> path_steps(std::string_view pattern, bool allows) {
  const std::string_view start = pattern.starts_with("//") ? "/" : pattern.starts_with("~/") ? "~" : ".";
  const bool is_anchored = start != "." || pattern.starts_with('/');
  std::vector<std::string> steps;
  for (const std::string_view step : split(pattern.substr(start == "~" ? 2 : 0), '/')) {
    if (!is_one_of(step, {"", "."})) steps.push_back(allows ? std::string(step) : ascii_lower(step));
  }
  const bool is_a_lone_name = steps.size() == 1 || (!allows && steps.size() == 2 && steps.back() == "**");
  if (!is_anchored && is_a_lone_name) steps.insert(steps.begin(), "**");
  steps.insert(steps.begin(), std::string(start));
  if (steps.back() != "**") steps.emplace_back("**");
  return steps;
}

bool covers_step(const std::string &wide, const std::string &narrow) {
  if (narrow == "**" || narrow == "..") return wide == narrow;
  if (narrow.find_first_of("*?[") == std::string::npos) return glob_fits(wide, narrow);
  return wide == narrow || (!contains(narrow, "[") && spans(with_wildcards(wide), with_wildcards(narrow)));
}

bool covers_path(std::string_view wide_pattern, std::string_view narrow_pattern, bool allows) {
  if (wide_pattern.starts_with('!') || narrow_pattern.starts_with('!')) return false;
  const auto wide = path_steps(wide_pattern, allows);
  const auto narrow = path_steps(narrow_pattern, allows);
  if (wide == std::vector<std::string>{"/", "**"}) return true;
  // With a slash at its end, it matches no file of that name.
  if (wide_pattern.ends_with('/') && !narrow_pattern.ends_with('/') && wide.size() >= narrow.size() &&
      !narrow_pattern.ends_with("/**"))
    return false;
  // reached[i]: the wide steps so far cover the first i narrow ones.
  std::vector<bool> reached(narrow.size() + 1);
  reached[0] = true;
  for (const std::string &step : wide) {
    std::vector<bool> next(reached.size());
    for (size_t i = 0; i < reached.size(); ++i) {
      next[i] = step == "**" ? reached[i] || (i > 0 && next[i - 1] && narrow[i - 1] != "..")
                             : i > 0 && reached[i - 1] && covers_step(step, narrow[i - 1]);
    }
    reached = std::move(next);
  }
  return reached.back();
}

bool covers_tool(const std::string &wide, const std::string &narrow, bool allows) {
  const auto whole = [](const std::string &name) {
    const bool is_a_server =
        name.starts_with("mcp__") && name.find("__", 5) == std::string::npos && !contains(name, "*");
    return is_a_server ? name + "__*" : name;
  };
  const std::string pattern = whole(wide);
  // To allow, a wildcard must come after a server's name.
  const bool has_effect = !allows || (pattern.starts_with("mcp__") && pattern.find("__", 5) < pattern.find('*'));
  return pattern == whole(narrow) || (has_effect && spans(with_wildcards(pattern), with_wildcards(whole(narrow))));
}

bool covers(const PermissionRule &wide_rule, const PermissionRule &narrow_rule) {
  const Rule wide(wide_rule.text);
  const Rule narrow(narrow_rule.text);
  const bool allows = wide_rule.decision == "allow";
  if (wide.tool == narrow.tool && wide.specifier == narrow.specifier) return true;
  // An exception among denials lifts one, and no rule makes up for that.
  if (narrow.specifier && narrow.specifier->starts_with('!')) return false;
  if (!wide.specifier) return covers_tool(wide.tool, narrow.tool, allows);
  const bool is_a_file_rule = is_one_of(wide.tool, {"Read", "Edit"});
  if (wide.tool != narrow.tool && !(wide.tool == "Edit" && narrow.tool == "Write" && narrow.specifier)) return false;
  if (is_a_file_rule) return covers_path(*wide.specifier, narrow.specifier.value_or("//**"), allows);
  if (wide.tool == "WebFetch")
    return spans(with_wildcards(ascii_lower(*wide.specifier)),
                 with_wildcards(ascii_lower(narrow.specifier.value_or("domain:*"))));
  // Any other tool's specifier has no effect, or no wildcards.
  return is_one_of(wide.tool, {"Bash", "PowerShell", "Skill"}) &&
         covers_command(*wide.specifier, narrow.specifier.value_or("*"), allows);
}

}  // namespace

Dialect dialect() {
  static const Json table = parse_json(embedded::claude_code_review);
  return {table, [] { return ClaudeCode::facts()["keys"]; }, mcp_clients::parse_claude_settings, covers};
}

}  // namespace cowork::claude_code
