#include "mcp/connectors.hpp"

namespace cowork::test {
namespace {

/// In `text`, MOCK stands for the mock's command and ARGS for its arguments.
void import_file(const TestProfile &profile, const std::string &name, std::string_view text,
                 std::string_view scenario = "plain") {
  const std::string args = concat('"', scenario, "\", \"", mock_log(profile, "a"), '"');
  profile.write(profile.home / name,
                replace_all(replace_all(text, "MOCK", concat('"', build_folder(), "/tests/mock-mcp\"")), "ARGS", args));
  profile.configure("plugins.mcp.import = ['~/" + name + "']");
}

}  // namespace

TEST_CASE("each client's file is read with its variables") {
  const auto [client, name, text, value] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"Claude Desktop", "claude_desktop_config.json",
       R"({"mcpServers": {"a": {"command": MOCK, "args": [ARGS], "env": {"SHOW": "${V}"}}}})", "${V}"},
      {"Claude Code", "p/.mcp.json",
       "\xEF\xBB\xBF{ // note\n\"mcpServers\": {\"a\": {\"command\": MOCK, \"args\": [ARGS,], \"env\": {\"SHOW\": "
       "\"${V}${W:-w}\"}}}}",
       "vw"},
      {"Claude Code", ".claude.json",
       R"({"projects": {"/": {"mcpServers": {"a": {"type": "stdio", "command": MOCK, "args": [ARGS], "env": {"SHOW": 8}}}}}})",
       "8"},
      {"Cursor", ".cursor/mcp.json",
       R"({"mcpServers": {"a": {"command": MOCK, "args": [ARGS], "env": {"SHOW": "${env:V}"}}}})", "v"},
      {"VS Code", "p/.vscode/mcp.json",
       R"({"servers": {"a": {"command": MOCK, "args": [ARGS], "env": {"SHOW": "${workspaceFolderBasename}"}}}})", "p"},
      {"Codex", ".codex/config.toml", "[mcp_servers.a]\ncommand = MOCK\nargs = [ARGS]\nenv_vars = ['SHOW']", "passed"},
      {"Gemini CLI", ".gemini/settings.json",
       R"({"mcpServers": {"a": {"command": MOCK, "args": [ARGS], "env": {"SHOW": "$V-"}}}})", "v-"},
      {"Windsurf", "mcp_config.json",
       R"({"mcpServers": {"a": {"command": MOCK, "args": [ARGS], "env": {"SHOW": "${file:~/value}"}}}})", "f"},
      {"OpenCode", "opencode.jsonc",
       R"({"mcp": {"a": {"type": "local", "command": [MOCK, ARGS], "environment": {"SHOW": "{env:V}"}}}})", "v"},
      {"OpenCode", "opencode.json",
       R"({"mcp": {"servers": {"a": {"command": [MOCK, ARGS], "environment": {"SHOW": "2"}}}}})", "2"},
      {"Zed", ".zed/settings.json",
       R"({"context_servers": {"a": {"command": {"path": MOCK, "args": [ARGS], "env": {"SHOW": "z"}}}}})", "z"},
  }));
  CAPTURE(name);
  TestProfile profile;
  profile.environment.insert({{"V", "v"}, {"SHOW", "passed"}});
  profile.write(profile.home / "value", "f\n");
  import_file(profile, name, text, "environment");
  CHECK(profile.run({"connectors", "refresh", "--strict"}).status == 0);
  CHECK(each(profile.json({"connectors", "list", "--json"}), "origin") == client);
  CHECK(each(first_connector(profile)["tools"], "name") == "HOME PATH SHOW=" + value);
}

TEST_CASE("in a file that is known only by its shape every client's switches count") {
  const auto [root, own, outside, tools] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"mcpServers", R"(, "disabled": true)", "", ""},
      {"mcpServers", R"(, "enabled": false)", "", ""},
      {"mcpServers", R"(, "disabled": "true")", "", ""},
      {"mcpServers", "", R"(, "projects": {"/p": {"disabledMcpServers": ["a"]}})", "tool0 tool1"},
      {"mcpServers", "", R"(, "mcp": {"excluded": ["a"]})", ""},
      {"mcpServers", "", R"(, "mcp": {"allowed": ["b"]})", ""},
      {"mcpServers", R"(, "includeTools": ["tool0", "tool1"], "excludeTools": ["tool0"])", "", "tool1"},
      {"mcp_servers", R"(, "enabled_tools": ["tool0"])", "", "tool0"},
      {"mcpServers", "", R"(, "permissions": {"deny": ["mcp__a__tool1", "mcp__b"]})", "tool0"},
      {"mcp", "", R"(, "tools": {"a_*0": false})", "tool1"},
      {"context_servers", "",
       R"(, "agent": {"profiles": {"write": {"context_servers": {"a": {"tools": {"tool0": false}}}}}})", "tool1"},
  }));
  CAPTURE(own, outside);
  const TestProfile profile;
  import_file(profile, "servers.json",
              concat("{\"", root, R"(": {"a": {"command": MOCK, "args": [ARGS])", own, "}}", outside, '}'));
  profile.run({"connectors", "refresh"});
  CHECK(each(first_connector(profile)["tools"], "name") == tools);
  CHECK(is_present(mock_log(profile, "a")) == !tools.empty());
}

TEST_CASE("a server is not started while a file that may disable it is unreadable") {
  const TestProfile profile;
  import_file(profile, ".mcp.json", R"({"mcpServers": {"a": {"command": MOCK, "args": [ARGS]}}})");
  profile.write(profile.home / ".claude/settings.local.json",
                GENERATE(R"({"disabledMcpjsonServers": ["a"]})", R"({"disabledMcpjsonServers": ["a")"));
  profile.configure("plugins.mcp.import = ['~/.mcp.json', '~/.claude/settings.local.json']");
  CHECK_THAT(profile.run({"connectors", "refresh"}).out,
             says("No connector is enabled") || says("it is not started while"));
  CHECK_FALSE(is_present(mock_log(profile, "a")));
}

TEST_CASE("a switch in the config reaches each namesake and a mistyped one is named") {
  const TestProfile profile;
  for (const auto *name : {"one", "two"})
    profile.write(concat(name, ".json"), concat(R"({"mcpServers": {"GitHub": {"command": ")", name, "\"}}}"));
  const std::string imports = "[plugins.mcp]\nimport = ['../one.json', '../two.json']\n";
  profile.configure(imports + "servers.github.enabled = false");
  CHECK(each(profile.json({"connectors", "list", "--json"}), "state") == "disabled disabled");
  profile.configure(imports + "servers.gihtub.enabled = false");
  CHECK_THAT(profile.run({"agent-card"}).errors, says("did you mean \"GitHub\"?"));
}

TEST_CASE("a bad entry or file costs only itself and no value is shown") {
  const TestProfile profile;
  profile.write("broken.json", "{\"mcpServers\": {\n  \"x\" {\"env\": \"CANARY\"}}}");
  profile.write("mixed.json", R"({"servers": {"bad": {"command": "x", "args": "CANARY"},
      "good": {"url": "http://127.0.0.1:1/CANARY", "headers": {"Key": "${input:key}", "Other": "CANARY"}}}})");
  profile.configure("plugins.mcp.import = ['../broken.json', '../mixed.json', '../mixed.json']");
  const Run run = profile.run({"agent-card"});
  CHECK(each(hints(run.json())["connectors"], "id") == "good");
  CHECK(each(hints(run.json())["gaps"], "subject") == "null bad good");
  CHECK_THAT(run.errors,
             says("broken.json: not valid JSON at line 2") && says("connector \"bad\": its args must be a list"));
  const std::string refreshed = profile.run({"connectors", "refresh"}).out;
  CHECK_THAT(refreshed, says("${input:key}, which only the editor has"));
  CHECK_THAT(run.out + run.errors + refreshed + profile.run({"connectors", "list", "--json"}).out, !says("CANARY"));
}

}  // namespace cowork::test
