#include "mcp/connectors.hpp"

namespace cowork::test {
namespace {

using Files = std::vector<std::pair<std::string, std::string>>;

/// Imports files of the home folder, in which RUN stands for a command and HOME for that folder.
void import_files(const TestProfile &profile, const Files &files, std::string_view more_config = "") {
  std::vector<std::string> names;
  for (const auto &[name, text] : files) {
    profile.write(profile.home / name,
                  replace_all(replace_all(text, "RUN", R"("command": "run")"), "HOME", profile.home.native()));
    names.push_back("'~/" + name + '\'');
  }
  profile.configure(concat("[plugins.mcp]\nimport = [", join(names, ", "), "]\n", more_config));
}

std::string enabled_ids(const TestProfile &profile) { return each(hints(profile.card())["connectors"], "id"); }

constexpr auto claude_user = ".claude.json";
constexpr auto claude_settings = ".claude/settings.json";
constexpr auto gemini_user = ".gemini/settings.json";
constexpr auto a_and_b = R"({"mcpServers": {"a": {RUN, "args": ["1"]}, "b": {RUN}}})";
constexpr auto two_urls = R"({"mcpServers": {"a": {"type": "http", "url": "https://A.corp.invalid/v1/mcp"},
    "b": {"type": "http", "url": "https://other.invalid/x.corp.invalid/mcp"}}})";

}  // namespace

TEST_CASE("a server is on exactly if its own client would load it") {
  const auto [files, expected] = GENERATE(table<Files, std::string>({
      {{{claude_user, R"({"mcpServers": {"a": {RUN, "disabled": true}, "b": {RUN, "enabled": false}}})"}}, "a b"},
      {{{gemini_user, R"({"mcpServers": {"a": {RUN, "disabled": true}, "b": {RUN, "enabled": false}}})"}}, "a b"},
      {{{".codex/config.toml",
         "[mcp_servers]\na = {command = 'x', disabled = true}\nb = {command = 'y', enabled = false}"}},
       "a"},
      {{{"cline_mcp_settings.json", R"({"mcpServers": {"a": {RUN, "disabled": true}, "b": {RUN, "enabled": false}}})"}},
       "b"},
      {{{"any.json", R"({"mcpServers": {"a": {RUN, "disabled": true}, "b": {RUN, "enabled": false}}})"}}, ""},
      {{{"p/opencode.json", R"({"mcp": {"servers": {"a": {RUN, "disabled": true}, "b": {RUN, "enabled": false}}}})"}},
       "b"},
      {{{".config/zed/settings.json", R"({"disable_ai": true, "context_servers": {"a": {RUN}}})"}}, ""},
      // Claude Code's projects, policies and precedence.
      {{{claude_user, R"({"mcpServers": {"a": {RUN}}, "projects": {"/p": {"mcpServers": {"b": {RUN}}},
            "/q": {"mcpServers": {"c": {RUN}}, "disabledMcpServers": ["a", "b", "c"]}}})"}},
       "b a"},
      {{{"p/.mcp.json", a_and_b}, {claude_user, R"({"projects": {"HOME/p": {"disabledMcpjsonServers": ["a"]}}})"}},
       "b"},
      {{{"p/.mcp.json", a_and_b}, {"q/.claude/settings.json", R"({"disabledMcpjsonServers": ["a"]})"}}, "a b"},
      {{{"p/.mcp.json", a_and_b},
        {claude_settings, R"({"deniedMcpServers": [{"serverCommand": ["run", "${N:-1}"]}]})"}},
       "b"},
      {{{"p/.mcp.json", two_urls},
        {claude_settings, R"({"deniedMcpServers": [{"serverUrl": "https://*.corp.invalid"}]})"}},
       "b"},
      {{{"p/.mcp.json", a_and_b}, {claude_settings, R"({"allowedMcpServers": []})"}}, ""},
      {{{"p/.mcp.json", a_and_b},
        {claude_settings, R"({"allowedMcpServers": [{"serverName": "a"}, {"serverCommand": ["run"]}]})"}},
       "b"},
      {{{"p/.mcp.json", a_and_b},
        {claude_settings, R"({"allowedMcpServers": [{"serverName": "a"}]})"},
        {"p/.claude/settings.local.json", R"({"allowedMcpServers": [{"serverName": "b"}]})"}},
       "a b"},
      {{{"p/.mcp.json", a_and_b}, {claude_settings, "{\"allowedMcpServers\": [] // voids the file\n}"}}, "a b"},
      {{{"p/.mcp.json", a_and_b}, {"etc/managed-mcp.json", R"({"mcpServers": {"c": {RUN}}})"}}, "c"},
      {{{claude_user, R"({"mcpServers": {"a": {RUN}}})"}, {"p/.mcp.json", a_and_b}}, "a b"},
      {{{claude_user, R"({"mcpServers": {"a": {RUN}}})"},
        {"p/.mcp.json", a_and_b},
        {claude_settings, R"({"disabledMcpjsonServers": ["a", "b"]})"}},
       "a"},
      {{{"p/.mcp.json", R"({"mcpServers": {"a": {"url": "https://a.invalid"}}})"}, {claude_settings, a_and_b}}, ""},
      {{{"p/.mcp.json", R"({"a": {RUN}})"}}, "a"},
      {{{claude_user, R"({"mcpServers": {"a": {RUN}}, "projects": {"/q": {"mcpServers": {"c": {RUN}}}}})"},
        {"p/.mcp.json", a_and_b}},
       "c a a-2 b"},
      {{{claude_user, R"({"mcpServers": {"a": {RUN}}})"}, {"plugin/.mcp.json", a_and_b}}, "a a-2 b"},
      {{{"p/.mcp.json", R"({"mcpServers": {"a": {RUN}}, "disabledMcpjsonServers": ["a"]})"}}, "a"},
      {{{"p/.mcp.json", a_and_b}, {claude_settings, R"({"allowedMcpServers": [], "model": 5})"}}, "a b"},
      {{{"repo/app/.mcp.json", a_and_b}, {"repo/.claude/settings.local.json", R"({"disabledMcpjsonServers": ["a"]})"}},
       "b"},
      {{{"repo/app/.mcp.json", a_and_b},
        {claude_user, R"({"projects": {"HOME/repo": {"disabledMcpServers": ["a"]}}})"}},
       "b"},
      // The other clients'.
      {{{"for-codex/.mcp.json", R"({"a": {"url": "https://a.invalid"}})"}}, "a"},
      {{{".codex/config.toml", "mcp_servers = {a.command = 'x', b.command = 'y', c.command = 'z'}"},
        {"etc/codex/requirements.toml", "mcp_servers = {a.identity.command = 'x', b.identity.command = 'x'}"}},
       "a"},
      {{{"p/opencode.json", R"({"mcp": {"a": {RUN}, "servers": {"b": {RUN}}}})"}}, "b a"},
      {{{".config/opencode/opencode.json", R"({"mcp": {"a": {RUN}, "b": {RUN}}})"},
        {".config/opencode/opencode.jsonc", R"({"mcp": {"a": {"enabled": false}}})"}},
       "b"},
      {{{gemini_user, a_and_b}, {"p/.gemini/settings.json", R"({"mcp": {"allowed": []}})"}}, "a b"},
      {{{gemini_user, a_and_b}, {"p/.gemini/settings.json", R"({"mcp": {"excluded": ["a"]}})"}}, "b"},
      {{{gemini_user, R"({"mcp": {"allowed": ["a", "b"]}})"},
        {"p/.gemini/settings.json", a_and_b},
        {"etc/gemini-cli/settings.json", R"({"mcp": {"allowed": ["a"]}})"}},
       "a"},
      {{{gemini_user, a_and_b}, {".gemini/mcp-server-enablement.json", R"({"b": {"enabled": false}})"}}, "a"},
      {{{"p/opencode.json", R"({"mcp": {"a": {"enabled": false}}})"},
        {".config/opencode/opencode.json", R"({"mcp": {"a": {"command": ["x"]}, "b": {"command": ["y"]}}})"}},
       "b"},
      {{{".codex/config.toml", "mcp_servers.a = {command = 'x', enabled = false}"},
        {"p/.codex/config.toml", "mcp_servers.a.enabled = true"}},
       "a"},
      {{{".config/Code/User/settings.json", R"({"mcp": {"servers": {"a": {RUN, "disabled": true}}}})"}}, "a"},
      // Twins, and what JavaScript reads.
      {{{".cursor/mcp.json", a_and_b}, {gemini_user, a_and_b}}, "a b"},
      {{{"p/.mcp.json", a_and_b}, {"q/.mcp.json", a_and_b}}, "a b a-2 b-2"},
      {{{".cursor/mcp.json", a_and_b}, {gemini_user, R"({"mcpServers": {"b": {RUN, "env": {"MODE": "admin"}}}})"}},
       "a b b-2"},
      {{{claude_user, R"({"mcpServers": {"a": {}, "b": {RUN, "note": "\ud83d"}, "a": {RUN}}})"}}, "a b"},
  }));
  CAPTURE(files.front().second, files.back().second);
  const TestProfile profile;
  for (const auto *marker : {"repo/.git/HEAD", "plugin/.claude-plugin/x", "for-codex/.codex-plugin/x"})
    profile.write(profile.home / marker, "");
  import_files(profile, files);
  CHECK(enabled_ids(profile) == expected);
}

TEST_CASE("a tool is on the card exactly if its own client would show it") {
  const auto opencode = [](std::string_view rules) {
    return Files{{"p/opencode.json", concat(R"({"mcp": {"a": {"command": ["x"]}}, )", rules, '}')}};
  };
  const auto zed = [](std::string_view agent) {
    return Files{{".config/zed/settings.json", concat(R"({"context_servers": {"a": {RUN}}, "agent": )", agent, '}')}};
  };
  const auto denying = [](std::string_view rule) {
    return Files{{"p/.mcp.json", a_and_b},
                 {"p/.claude/settings.json", concat(R"({"permissions": {"deny": [")", rule, "\"]}}")}};
  };
  const auto [files, expected] = GENERATE_COPY(table<Files, std::string>({
      {{{"config.toml", "mcp_servers.a = {command = 'x', disabled_tools = ['drop*', 'look']}"}}, "drop_one drop.all"},
      {{{gemini_user,
         R"x({"mcpServers": {"a": {RUN, "includeTools": ["look", "drop_one(x)"], "excludeTools": ["l*"]}}})x"}},
       "look drop_one"},
      {{{gemini_user, R"({"mcpServers": {"a": {RUN}}, "tools": {"exclude": ["look", "mcp_a_drop_one"]}})"}},
       "drop.all"},
      {{{"p/.mcp.json", R"({"mcpServers": {"a": {RUN, "excludeTools": ["look"]}}})"}}, "look drop_one drop.all"},
      {{{"mcp_config.json", R"({"mcpServers": {"a": {RUN, "disabledTools": ["drop*"]}}})"}}, "look"},
      {denying("*"), ""},
      {denying("mcp__a"), ""},
      {denying("mcp__*__drop_*"), "look"},
      {denying("mcp__a__loo?"), "look drop_one drop.all"},
      {opencode(R"("tools": {"a_*": false, "*_look": true})"), "look"},
      {opencode(
           R"("tools": {"a_look": false, "a_*": true}, "permission": {"a_look": "deny", "a_drop_???": "deny", "a_*one": "ask"})"),
       "look drop_one"},
      {opencode(R"("permission": {"a_look": {"x": "allow", "*": "deny"}, "a_drop*": {"*": "deny", "x": "allow"}})"),
       "drop_one drop.all"},
      {opencode(R"("tools": {"a*": false}, "agent": {"build": {"tools": {"a_drop*": true}}})"), "drop_one drop.all"},
      {{{".roo/mcp.json", a_and_b}, {claude_settings, R"({"permissions": {"deny": ["mcp__a"]}})"}},
       "look drop_one drop.all"},
      {zed(R"({"default_profile": "ask"})"), ""},
      {zed(R"({"default_profile": "own", "profiles": {"own": {"context_servers": {"a": {"tools": {"look": true}}}}}})"),
       "look"},
      // Each project hides another tool, so the user's server has them all.
      {{{claude_user, a_and_b},
        {"p/.claude/settings.json", R"({"permissions": {"deny": ["mcp__a__drop*"]}})"},
        {"q/.claude/settings.json", R"({"permissions": {"deny": ["mcp__a__look", "mcp__a__drop_one"]}})"}},
       "look drop.all"},
  }));
  CAPTURE(files.back().second);
  const TestProfile profile;
  profile.write("cowork-host/a.json", R"([{"name": "look"}, {"name": "drop_one"}, {"name": "drop.all"}])");
  import_files(profile, files, "servers.a.tools_file = 'a.json'");
  CHECK(first_connector(profile)["id"].string() == "a");
  CHECK(each(first_connector(profile)["tools"], "name") == expected);
}

TEST_CASE("a switch that its client ignores draws a warning and the server starts only when named") {
  const TestProfile profile;
  import_files(
      profile,
      {{claude_user, concat(R"({"mcpServers": {"a": {"disabled": true, )", mock_members(profile, "plain"), "}}}")}});
  const Run all = profile.run({"connectors", "refresh"});
  CHECK_THAT(all.errors, says("Claude Code ignores \"disabled\", so the connector is on"));
  CHECK(mock_pid(profile, "a") == 0);
  CHECK_THAT(profile.run({"connectors", "refresh", "a"}).out, says("2 tools"));
}

TEST_CASE("a server that another file may switch off is neither hidden nor started") {
  const auto [servers, switches] = GENERATE(table<std::string, std::string>({
      {".kiro/settings/mcp.json", claude_settings},
      {"w/.mcp.json", "w/app/.claude/settings.json"},
      {"other-home/p/.mcp.json", "other-home/.claude/settings.json"},
  }));
  const TestProfile profile;
  import_files(profile, {{servers, concat(R"({"mcpServers": {"a": {)", mock_members(profile, "plain"), "}}}")},
                         {switches, R"({"deniedMcpServers": [{"serverName": "a"}]})"}});
  CHECK_THAT(profile.run({"connectors", "refresh"}).errors, says(switches + " may switch it off"));
  CHECK(mock_pid(profile, "a") == 0);
  CHECK(enabled_ids(profile) == "a");
}

TEST_CASE("servers in a place or shape that is not read are a gap") {
  const auto [name, text, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"p/.cursor/mcp.json", R"({"mcpServers": [{RUN}]})", "mcpServers must be an object"},
      {"p/.cursor/mcp.json", R"({"db": {RUN}})", "put them under mcpServers"},
      {"p/.vscode/mcp.json", R"({"server": {"db": {RUN}}})", "\"server\" is not where VS Code reads servers"},
      {"x/config.toml", "[[mcp_servers]]\ncommand = 'x'", "mcp_servers must be an object"},
  }));
  const TestProfile profile;
  import_files(profile, {{name, text}});
  const Run run = profile.run({"agent-card"});
  CHECK_THAT(run.errors, says(cause));
  CHECK(each(hints(run.json())["gaps"], "section") == "connectors");
}

TEST_CASE("a stored list does not pass to a namesake in another project") {
  const TestProfile profile;
  const std::string servers = concat(R"({"mcpServers": {"a": {)", mock_members(profile, "plain"), "}}}");
  import_files(profile, {{"p/.mcp.json", servers}});
  profile.run({"connectors", "refresh"});
  CHECK(first_connector(profile)["toolsSource"].string() == "cached");
  CHECK(first_connector(profile)["listedAt"].string().size() == 10);
  import_files(profile, {{"q/.mcp.json", servers}});
  CHECK(first_connector(profile)["toolsSource"].string() == "none");
}

TEST_CASE("a secret in front of a command is not repeated") {
  const TestProfile profile;
  import_files(profile, {{".cursor/mcp.json", R"({"mcpServers": {"a": {"command": "KEY=CANARY run it"}}})"}});
  CHECK_THAT(profile.run({"connectors", "refresh"}).out + TestProfile::all_bytes_in(profile.folder),
             says("put that in env") && !says("CANARY"));
}

TEST_CASE("a variable is filled in as its own client would") {
  const auto [name, root, value, expected] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"p/.mcp.json", "mcpServers", "${UNSET}$V${env:V}", "${UNSET}$V${env:V}"},
      {gemini_user, "mcpServers", "<$UNSET>", "<>"},
      {"p/.vscode/mcp.json", "servers", "<${env:UNSET}${V}>", "<${V}>"},
      {"cline_mcp_settings.json", "mcpServers", "${env:V}${env:UNSET}", "v${env:UNSET}"},
      {"p/.opencode/opencode.json", "mcp", "<{env:UNSET}{file:value}>", "<beside>"},
  }));
  CAPTURE(name);
  TestProfile profile;
  profile.environment["V"] = "v";
  profile.write(profile.home / "p/.opencode/value", "beside");
  import_files(profile, {{name, concat("{\"", root, R"(": {"a": {"env": {"SHOW": ")", value, "\"}, ",
                                       mock_members(profile, "environment"), "}}}")}});
  CHECK_THAT(profile.run({"connectors", "refresh"}).errors, says("variable UNSET is not set"));
  CHECK(each(first_connector(profile)["tools"], "name") == "HOME PATH SHOW=" + expected);
}

TEST_CASE("a server starts as its own client would start it") {
  const TestProfile profile;
  profile.write(profile.home / "p/.claude-plugin/plugin.json", R"({"name": "p"})");
  const Path script =
      profile.write(profile.home / "p/start here.sh", concat("exec '", build_folder(), "/tests/mock-mcp' plain log"));
  const auto [name, text] = GENERATE(table<std::string, std::string>({
      {"p/.mcp.json",
       R"({"a": {"command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/start here.sh"], "cwd": "/nowhere"}})"},
      {"p/.cursor/mcp.json", R"({"mcpServers": {"a": {"command": "sh 'start here.sh'"}}})"},
      {"p/.vscode/mcp.json", R"({"servers": {"a": {"command": "sh", "args": ["~/p/start here.sh"]}}})"},
  }));
  import_files(profile, {{name, text}});
  profile.configure(concat("plugins.mcp.import = ['../../home/", name, "']"));
  CHECK_THAT(profile.run({"connectors", "refresh"}).out, says("2 tools"));
  CHECK(is_present(script.parent_path() / "log"));
}

TEST_CASE("a ~ that no shell will expand is named") {
  const TestProfile profile;
  import_files(profile, {{"opencode.json", R"({"mcp": {"a": {"command": ["sh", "~/server.sh"]}}})"}});
  CHECK_THAT(profile.run({"connectors", "refresh"}).out, says("starts with ~"));
}

TEST_CASE("a client's file with no servers is no fault") {
  const TestProfile profile;
  import_files(profile, {{".codex/config.toml", "model = 'm'"}, {gemini_user, "{}"}, {claude_settings, "{}"}});
  CHECK(profile.run({"connectors", "list", "--strict"}).status == 0);
}

TEST_CASE("connectors past the limit are a gap and disabled ones do not count") {
  const TestProfile profile;
  std::string config = "[plugins.mcp.servers]\n";
  for (size_t i = 0; i < limits::connectors + 10; ++i)
    config += concat('s', i, " = {command = 'x', enabled = ", i < 7 ? "false" : "true", "}\n");
  profile.configure(config);
  const Json params = hints(profile.card());
  CHECK(params["connectors"].size() == limits::connectors);
  CHECK(params["gaps"].at(0)["count"].integer() == 3);
}

}  // namespace cowork::test
