#include <random>

#include "support/catch.hpp"
#include "support/repository.hpp"

namespace cowork::test {
namespace {

/// Writes one value in ever other ways.
class Scribe {
 public:
  explicit Scribe(unsigned seed) : random_(seed) {}

  enum class Syntax : uint8_t { json, toml };
  std::string file(JsonView value, Syntax syntax) {
    if (syntax == Syntax::json) return with_line_ends(flow(value, ":", "", true));
    std::string text;
    for (const auto &[key, member] : shuffled_members(value)) {
      text += concat(one_of({"", "# sandbox_mode = 'danger-full-access'\n"}), key, " = ",
                     flow(member, " =", key, false), '\n');
    }
    return with_line_ends(text);
  }

  std::string skill(JsonView header, const std::vector<std::string> &words) {
    std::string text = "---\n";
    for (const auto &[key, member] : shuffled_members(header)) {
      const bool as_lines = member.is_array() && random_() % 2 == 0;
      text += concat(
          key, ':',
          as_lines ? "\n  - " + join(shuffled(member.strings()), "\n  - ") : ' ' + flow(member, ": ", key, false),
          '\n');
    }
    text += "---\n";
    for (const std::string &word : words) text += word + one_of({" ", "\n", "  \n\n"});
    return with_line_ends(text);
  }

 private:
  std::string one_of(const std::vector<std::string> &choices) { return choices[random_() % choices.size()]; }

  std::string with_line_ends(const std::string &text) {
    return one_of({"", "\xEF\xBB\xBF"}) + replace_all(text, "\n", one_of({"\n", "\r\n"}));
  }

  template <typename Item>
  std::vector<Item> shuffled(std::vector<Item> items) {
    std::ranges::shuffle(items, random_);
    return items;
  }

  std::vector<std::pair<std::string, JsonView>> shuffled_members(JsonView object) {
    std::vector<std::pair<std::string, JsonView>> members;
    for (const auto [key, member] : object.members()) members.emplace_back(key, member);
    return shuffled(members);
  }

  std::string flow(JsonView value, std::string_view colon, std::string_view key, bool breaks_lines) {
    const auto space = [&] { return breaks_lines ? one_of({"", " ", "\n", "\n\t "}) : one_of({"", " "}); };
    std::vector<std::string> parts;
    for (const JsonView item : value.items()) parts.push_back(flow(item, colon, "", breaks_lines));
    // The words of a command are the one list whose order matters.
    if (!is_one_of(key, {"args", "notify"})) parts = shuffled(parts);
    for (const auto &[name, member] : shuffled_members(value))
      parts.push_back(concat('"', name, '"', colon, space(), flow(member, colon, name, breaks_lines)));
    if (value.is_array() || value.is_object())
      return concat(value.is_array() ? '[' : '{', space(), join(parts, ',' + space()), value.is_array() ? ']' : '}');
    return value.is_string() ? replace_all(compact_json(value), "a", one_of({"a", "\\u0061"})) : compact_json(value);
  }

  std::mt19937 random_;
};

const std::string hooks =
    R"({"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "a"}, {"type": "command", "command": "b"}]},
                                             {"matcher": "Edit", "hooks": [{"type": "http", "url": "https://a.invalid", "allowedEnvVars": ["A", "B"]}]}],
                              "Stop": [{"hooks": [{"type": "command", "command": "c"}]}]})";
const std::string servers =
    R"({"a": {"command": "a", "args": ["x", "y"], "env": {"A": "1", "B": "2"}, "includeTools": ["t", "u"], "enabled_tools": ["t", "u"]},
                                "b": {"url": "https://b.invalid", "headers": {"A": "1", "B": "2"}, "oauth": {"scopes": ["r", "w"]}}})";

Edits project_by(Scribe &scribe) {
  const auto file = [&](std::string_view text, Scribe::Syntax syntax = Scribe::Syntax::json) {
    const Json value = parse_json(replace_all(replace_all(text, "HOOKS", hooks), "SERVERS", servers));
    return scribe.file(value, syntax);
  };
  const Json header = parse_json(concat(
      R"x({"name": "s", "description": "Does a thing.", "allowed-tools": ["Read", "Bash(git *)"], "tools": ["A", "B"], "hooks": )x",
      hooks, '}'));
  return {
      {".claude/settings.json",
       file(
           R"x({"hooks": HOOKS, "env": {"A": "1", "HTTPS_PROXY": "https://p.invalid"}, "enabledPlugins": {"a@m": true, "b@m": true},
          "permissions": {"allow": ["Bash(a *)", "Bash(a b)", "Read"], "deny": ["Read(.env)", "WebFetch"], "additionalDirectories": ["../a", "../b"]},
          "allowedMcpServers": [{"serverName": "a"}, {"serverName": "b"}], "brandNew": {"list": [1, 2, 3], "other": true}})x")},
      {".mcp.json", file(R"({"mcpServers": SERVERS})")},
      {"sub/.cursor/mcp.json", file(R"({"mcpServers": SERVERS})")},
      {".gemini/settings.json",
       file(
           R"({"mcpServers": SERVERS, "hooks": HOOKS, "tools": {"allowed": ["a", "b"], "core": ["c", "d"]}, "hooksConfig": {"disabled": ["a", "b"]}})")},
      {".codex/config.toml",
       file(R"({"mcp_servers": SERVERS, "hooks": HOOKS, "notify": ["a", "b"], "sandbox_mode": "read-only",
          "sandbox_workspace_write": {"writable_roots": ["/a", "/b"]}})",
            Scribe::Syntax::toml)},
      {".gemini/policies/a.toml",
       file(R"({"rule": [{"toolName": ["a", "b"], "decision": "deny", "priority": 1, "modes": ["x", "y"]},
          {"toolName": "c", "commandPrefix": ["d", "e"], "decision": "allow", "priority": 2}]})",
            Scribe::Syntax::toml)},
      {".cowork-host.toml",
       file(R"({"review": {"forbid": ["sandbox.off", "hook.added"], "allow_connectors": ["a", "b"]}})",
            Scribe::Syntax::toml)},
      {".claude/skills/s/SKILL.md", scribe.skill(header, {"Run", "!`ls`", "and", "report."})},
  };
}

}  // namespace

TEST_CASE("reordering and reformatting never give a finding") {
  Scribe scribe(GENERATE(1U, 2U, 3U));
  const Repository repository(project_by(scribe));
  // It is the same project that gives many findings against nothing.
  REQUIRE(Running(repository.review_launch({"--json"})).finish().json()["findings"].size() > 40);
  for (int round = 0; round < 30; ++round) {
    repository.edit(project_by(scribe));
    const Run run = repository.review({"--fail-on", "any"});
    REQUIRE(run.out + run.errors == "No finding in 7 files of agents and MCP clients.\n");
  }
}

}  // namespace cowork::test
