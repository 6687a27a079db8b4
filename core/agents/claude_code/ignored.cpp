#include "base/masking.hpp"
#include "base/unicode.hpp"
#include "claude_code.hpp"

namespace cowork::claude_code {
namespace {

/// Empty if the rule has an effect.
std::string remedy_for(const Rule &rule, std::string_view decision) {
  if (rule.tool == "Write" && rule.specifier) return "write Edit(PATH), which covers Write too";
  if (contains(rule.tool, "(")) return "end it with )";
  const bool names_a_server = rule.tool.starts_with("mcp__") && rule.tool.find("__", 5) < rule.tool.find('*');
  if (decision == "allow" && contains(rule.tool, "*") && !names_a_server) return "name each tool or server";
  for (const JsonMember tool : ClaudeCode::facts()["tools"].members()) {
    if (tool.key != rule.tool && equals_ignoring_case(tool.key, rule.tool)) return concat("write ", tool.key);
  }
  return "";
}

void warn_of_rules_and_hooks(ClaudeCode &claude, const SettingsFile &file) {
  for (const std::string_view decision : {"deny", "ask", "allow"}) {
    for (const std::string &text : file.values["permissions"][decision].strings()) {
      if (const std::string remedy = remedy_for(Rule(text), decision); !remedy.empty())
        claude.warn(file.path, ": Claude Code ignores the ", decision, " rule ", clip(masked_text(text), 80),
                    Remedy(remedy));
    }
  }
  for (const JsonMember event : file.values["hooks"].members()) {
    if (const std::string_view meant = event_meant_by(event.key); !meant.empty())
      claude.warn(file.path, ": Claude Code ignores hooks on ", clip(event.key, 60), Remedy("write ", meant));
  }
}

}  // namespace

std::string_view event_meant_by(std::string_view written) {
  const std::string letters = replace_all(replace_all(written, "_", ""), "-", "");
  for (const JsonView event : ClaudeCode::facts()["hook_events"].items()) {
    if (event.text() != written && equals_ignoring_case(event.text(), letters)) return event.text();
  }
  return "";
}

void warn_of_what_is_ignored(ClaudeCode &claude, const coding::FileReader &reader) {
  const auto &around = claude.around;
  if (around.root != around.project && reader.exists(around.root / ".claude/settings.json") &&
      around.root / ".claude" != claude.folder) {
    claude.warn(around.root / ".claude/settings.json",
                ": Claude Code does not read this when it starts in a sub-folder",
                Remedy("start it in ", around.root, ", or name that with --project"));
  }
  bool trust_adds_more = false;
  for (const SettingsFile &file : claude.settings) {
    warn_of_rules_and_hooks(claude, file);
    if (!file.is_the_projects()) continue;
    const JsonView permissions = file.values["permissions"];
    trust_adds_more = trust_adds_more || permissions["allow"].size() > 0;
    if (is_one_of(permissions["defaultMode"].text(), {"auto", "bypassPermissions"})) {
      claude.warn(file.path, ": Claude Code ignores the mode \"", permissions["defaultMode"].text(), "\" in a project",
                  Remedy("remove it, or set it in your own settings"));
    }
  }
  if (trust_adds_more && !claude.is_trusted) claude.note_that_trust_adds_more();
}

}  // namespace cowork::claude_code
