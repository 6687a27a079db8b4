#include <map>

#include "base/unicode.hpp"
#include "support/catch.hpp"
#include "support/cowork_database.hpp"

namespace cowork::test {
namespace {

std::map<std::string, std::vector<std::string>> rows_by_name(const Path &tsv) {
  std::map<std::string, std::vector<std::string>> rows;
  for (const std::string table = contents(tsv); const auto line : split(trim(table), '\n')) {
    const auto cells = split(line, '\t');
    rows[std::string(cells[0])] = {cells.begin(), cells.end()};
  }
  return rows;
}

}  // namespace

TEST_CASE("the card of a real profile is CoWork's but for the stated differences") {
  if (!has_real_data()) return;
  const Path data = data_folder() / "cowork";
  TestProfile profile;
  const std::string name = GENERATE("profile", "profile-v0.5.51");
  profile.copy_in(data / name);
  const Run first = profile.run({"agent-card", "--cowork-dir", data / "install"});
  const Json card = first.json();
  const Json theirs = parse_json(contents(data / "expected/card-served-bundled.json"));

  REQUIRE(card["skills"].size() == theirs["skills"].size());
  for (const JsonView skill : theirs["skills"].items()) {
    Json expected = skill;
    // CoWork clips by UTF-16 units, and this description has emoji.
    if (skill["id"].string() == "uebersetzung")
      expected.set(
          "description",
          clip(parse_json(contents(profile.folder / "skills/uebersetzung.json"))["description"].string(), 500));
    CHECK(json(card["skills"].find("id", skill["id"].text())) == json(expected));
  }
  const Json ours = hints(card);
  const Json their_hints = hints(theirs);
  CHECK(ours["builtInTools"].size() == 273);
  const auto effects = rows_by_name(data / "builtin-tool-effects.tsv");
  for (const JsonView tool : their_hints["builtInTools"].items()) {
    const JsonView our_tool = ours["builtInTools"].find("name", tool["name"].text());
    // Their card is of a later release than the installation, and lists a tool that is off by default.
    REQUIRE(our_tool.exists() ==
            (effects.at(tool["name"].string())[5] != "later" && tool["name"].text() != "x_search"));
    for (const auto [key, value] : our_tool.exists() ? tool.members() : our_tool.members())
      CHECK(json(our_tool[key]) == json(value));
  }
  CHECK(each(ours["connectors"], "id") == each(their_hints["connectors"], "id"));
  CHECK(each(ours["connectors"], "name") == each(their_hints["connectors"], "name"));
  CHECK(each(ours["connectors"], "toolsSource") == "cached cached none");
  const JsonView tools = ours["connectors"].at(0)["tools"];
  CHECK(each(tools, "name") == each(their_hints["connectors"].at(0)["tools"], "name"));
  CHECK(each(tools, "readOnly") == "true false null false false null null true null");
  CHECK(each(tools, "destructive") == "false true false true null null null false null");
  CHECK(each(tools, "reversible") == "true false null false null null null true null");
  for (const auto [key, value] : their_hints["model"].members()) CHECK(json(ours["model"][key]) == json(value));
  CHECK(each(ours["gaps"], "subject") == ours["connectors"].at(2)["name"].text());
  CHECK(card["version"].string() == "0.5.51");

  CHECK(profile.run({"agent-card", "--cowork-dir", data / "install"}).out == first.out);
  CHECK_THAT(first.out + first.errors + TestProfile::all_bytes_in(profile.home), !says("CANARY"));
  CHECK((contents(profile.folder / "cowork-os.db") == contents(data / name / "cowork-os.db")));
  CHECK_FALSE(is_present(profile.folder / "cowork-os.db-wal"));
}

TEST_CASE("the built-in tools are those of the installed release") {
  if (!has_real_data()) return;
  const auto [version, releases] =
      GENERATE(table<std::string, std::string>({{"0.5.51", "0.5.51"}, {"0.10.0", "later"}, {"", "later"}}));
  TestProfile profile;
  profile.write("app/package.json", R"({"version": ")" + version + "\"}");
  CoworkDatabase(profile).set("builtintools", R"({"toolOverrides": {"x_search": {"enabled": true}}})");
  const auto risks = rows_by_name(data_folder() / "cowork/builtin-tools.tsv");
  const Json tools = hints(profile.json({"agent-card", "--cowork-dir", profile.folder / "app"}))["builtInTools"];
  size_t expected = 0;
  size_t unknown = 0;
  for (const auto &[name, row] : rows_by_name(data_folder() / "cowork/builtin-tool-effects.tsv")) {
    if (row[5] != "all" && row[5] != releases) continue;
    CAPTURE(name);
    ++expected;
    const JsonView tool = tools.find("name", name);
    const std::string risk = risks.contains(name) ? risks.at(name)[1] : "unrated";
    if (risks.contains(name)) CHECK(tool["costClass"].string() == risks.at(name)[2]);
    CHECK(tool["readOnly"].boolean() == (risk == "unrated" ? std::nullopt : std::optional(risk == "read")));
    CHECK(tool["destructive"].is_true() == (risk == "destructive"));
    unknown += tool["effects"].is_null() ? 1U : 0U;
    const auto effects = tool["effects"].strings();
    CHECK((tool["effects"].is_null() ? "unknown" : effects.empty() ? "none" : join(effects, ",")) == row[1]);
    CHECK(tool["network"].boolean() == (row[2] == "unknown" ? std::nullopt : std::optional(row[2] == "yes")));
    CHECK(tool["description"].string() == row[3]);
  }
  CHECK(tools.size() == expected);
  CHECK(unknown <= 2);
}

TEST_CASE("the config and plugins can state what a tool does") {
  const TestProfile profile;
  profile.configure(R"([plugins.builtin-tools]
    effects = {grep = ["deletes"], ship = ["sends", "spends"]}
    network = {ship = true}
    description = {ship = "Orders a parcel."})");
  profile.add_actor(
      "more", R"("section": "builtInTools")", "",
      R"([{"name": "plain", "readOnly": true, "destructive": false, "reversible": true, "costClass": "local"},)"
      R"({"name": "stated", "readOnly": null, "destructive": null, "reversible": null,)"
      R"("costClass": "local", "effects": ["executes"]}])");
  const Json tools = hints(profile.card())["builtInTools"];
  CHECK(json(tools.find("name", "grep")["effects"]) == R"(["deletes"])");
  CHECK(tools.find("name", "grep")["destructive"].is_null());
  CHECK(json(tools.find("name", "ship")) ==
        json(R"({"name": "ship", "readOnly": false, "destructive": null, "reversible": null,
    "costClass": "network", "description": "Orders a parcel.", "effects": ["sends", "spends"], "network": true})"));
  CHECK(json(tools.find("name", "stated")["effects"]) == R"(["executes"])");
  CHECK_THAT(json(tools.find("name", "plain")), says(R"("effects":null)"));
  profile.configure("plugins.builtin-tools.effects.grep = ['delete']");
  CHECK_THAT(profile.run({"agent-card"}).errors, says("config.toml:1") && says("deletes"));
}

TEST_CASE("a tool that came or went is listed only for its releases") {
  const auto [version, is_later] = GENERATE(table<std::string, bool>({{"0.5.51", false}, {"0.6.0", true}, {"", true}}));
  const TestProfile profile;
  profile.write("app/package.json", R"({"version": ")" + version + "\"}");
  const Json tools = hints(profile.json({"agent-card", "--cowork-dir", profile.folder / "app"}))["builtInTools"];
  CHECK(tools.find("name", "desktop_run").exists() == is_later);
  CHECK(tools.find("name", "memory_save").exists() != is_later);
  CHECK_THAT(json(tools.find("name", "web_search")), says(R"("costClass":"network")") &&
                                                         says(R"("destructive":null)") &&
                                                         says(R"("readOnly":false,"reversible":null)"));
  CHECK(tools.find("name", "delete_file")["destructive"].is_true());
  CHECK(json(tools.find("name", "grep")["readOnly"]) == "null");
}

TEST_CASE("a card says what it is and takes no tasks") {
  const TestProfile profile;
  const Json card = profile.card();
  CHECK_THAT(card["description"].string(), says("runs on its user's machine") && says("does not take tasks over A2A"));
  CHECK(json(card["supportedInterfaces"]) == "[]");
  CHECK(each(card["capabilities"]["extensions"], "uri") == "urn:cowork-os:agent-card:tool-hints:v1");
  CHECK(each(card["capabilities"]["extensions"], "required") == "false");
}

TEST_CASE("a wrong config is an error with file and line and the nearest key") {
  const auto [config, message] = GENERATE(table<std::string, std::string>({
      {"[server]\nprot = 1", "config.toml:2: server.prot is not a known key; did you mean \"port\"?"},
      {"[server]\nport = 70000", "config.toml:2: server.port must be at most 65535"},
      {"\n[cowork]\nenabled = \"true\"", "config.toml:3: cowork.enabled must be true or false"},
      {"[plugins.skills]\n\ndir = []", "config.toml:3: plugins.skills.dir is not a known key; did you mean \"dirs\"?"},
      {"[plugins.mcp.servers.a]\nenv = 'CANARY'", "config.toml:2: plugins.mcp.servers.a.env must be an object"},
      {"[card]\ndocumentation_url = 'javascript:x'", "config.toml:2: card.documentation_url must start with"},
      {"\n[plugins.mpc]", "config.toml:2: there is no plugin \"mpc\"; did you mean \"mcp\"?"},
      {"plugins.skill.enabled = false", "config.toml:1: there is no plugin \"skill\"; did you mean \"skills\"?"},
      {"[card", "config.toml: not valid TOML at line 1"},
  }));
  const TestProfile profile;
  profile.configure(config);
  const Run run = profile.run({"agent-card"});
  CHECK(run.status == 2);
  CHECK(run.out.empty());
  CHECK_THAT(run.errors, says(message) && !says("CANARY"));
}

TEST_CASE("a section that no plugin fills is null with a gap") {
  const TestProfile profile;
  profile.configure("[plugins.mcp]\nenabled = false\n");
  const Run run = profile.run({"agent-card"});
  CHECK(json(hints(run.json())["connectors"]) == "null");
  CHECK(each(hints(run.json())["gaps"], "section") == "connectors");
  CHECK_THAT(run.errors, says("no plugin fills the connectors section"));
  CHECK(run.status == 0);
  CHECK(profile.run({"--strict", "agent-card"}).status == 1);
}

TEST_CASE("a table for a plugin that is not installed is a gap") {
  const TestProfile profile;
  profile.configure("[plugins.inventory]\nshelf = 3");
  const Run run = profile.run({"agent-card"});
  CHECK(each(hints(run.json())["gaps"], "plugin") == "inventory");
  CHECK_THAT(run.errors, says("config.toml:1: there is no plugin \"inventory\"; install it"));
}

TEST_CASE("the command line names each mistake") {
  const auto [args, message] = GENERATE(table<Args, std::string>({
      {{"agent-crad"}, "did you mean \"agent-card\"?"},
      {{"agent-card", "shwo", "x"}, "did you mean \"agent-card show\"?"},
      {{"tasks"}, "tasks backtest"},
      {{"agent-card", "--form", "text"}, "did you mean --format?"},
      {{"agent-card", "--format", "xml"}, "one of json, text, html"},
      {{"agent-card", "--FORMAT=text"}, "there is no option --FORMAT"},
      {{"agent-card", "--json=yes"}, "--json takes no value"},
      {{"agent-card", "--config"}, "--config needs a value"},
      {{"agent-card", "--json", "--json"}, "--json is given twice"},
      {{"agent-card", "publish", "maybe"}, "not one of on, off, status"},
      {{"agent-card", "verify", "x"}, "--key is missing"},
      {{"models", "price"}, "ID is missing"},
      {{"tasks", "plan", "--estimate", "x", "--model", "--json"}, "--model needs a value"},
      {{"tasks", "plan", "--estimate", "x", "--modle", "m"}, "did you mean --model?"},
      {{"tasks", "plan", "--estimate", "x", "--budget", "0.5"}, "there is no option --budget (if it is part"},
      {{"tasks", "plan", "--estimate", "x", "-max-usd=5"}, "did you mean --max-usd?"},
      {{"tasks", "record", "--model", "m", "--ended-at", "2999-01-01"}, "--ended-at is in the future"},
      {{"publish", "on"}, "did you mean \"agent-card publish\"?"},
      {{"list", "skills"}, "did you mean \"skills list\"?"},
      {{"models", "gpt-5"}, "did you mean \"models price\"?"},
      {{"agent-card", "--user-data-dir", "nowhere"}, "nowhere: no such folder"},
      {{"agent-card", "--profile", "work"}, "there is no profile \"work\""},
      {{"agent-card", "--cowork-dir=nowhere"}, "check --cowork-dir"},
      {{"serve", "--port", "70000"}, "from 0 to 65535"},
  }));
  const Run run = TestProfile().run(args);
  CHECK(run.status == 2);
  CHECK(run.out.empty());
  CHECK_THAT(run.errors, says(message));
}

TEST_CASE("a folder that is not CoWork's installation is named as such") {
  const TestProfile profile;
  profile.write("../other/package.json", R"({"name": "other", "version": "0.1.7"})");
  const Run run = profile.run({"agent-card", "--cowork-dir", "other"});
  CHECK_THAT(run.errors, says("other is not CoWork's installation"));
  CHECK_THAT(run.out, says("installation was not found") && !says("0.1.7"));
  const Json rows = profile.json({"doctor", "--json", "--cowork-dir", "other"});
  CHECK_THAT(rows.find("subject", "installation")["remedy"].string(), says("--cowork-dir"));
  profile.write("../other/cowork-os.db", "");
  CHECK_THAT(profile.run({"agent-card", "--cowork-dir", "other"}).errors, says("name it with --user-data-dir"));
}

TEST_CASE("an agent's own folder is taken for neither a project nor a profile") {
  const TestProfile profile;
  profile.write("../.claude/settings.json", R"x({"permissions": {"allow": ["Bash(*)"]}})x");
  const Run review = profile.run({"review", "--project", ".claude"});
  CHECK(review.status == 2);
  CHECK_THAT(review.errors, says("review the folder above it"));
  CHECK_THAT(profile.run({"tasks", "stats", "--user-data-dir", ".claude"}).errors, says("has no cowork-os.db"));
}

TEST_CASE("with no command the help is short and goes by question") {
  const TestProfile profile;
  profile.add_actor("own", R"("commands": [{"words": ["hours"], "help": "h", "method": "m"}])", "", "");
  const std::string help = profile.run({}).out;
  CHECK_THAT(help, says("What can it do?\n  agents ") && says("What changed?\n  review ") &&
                       says("What will it cost?\n  tasks plan ") && says("From other plugins\n  hours ") &&
                       !says("keygen"));
  CHECK_THAT(profile.run({"--help"}).out, says("keygen"));
}

TEST_CASE("help lists the plugins' commands even with a broken config") {
  const TestProfile profile;
  profile.configure("[");
  CHECK_THAT(profile.run({"--help"}).out, says("agent-card diff OLD [NEW]") && says("models price ID"));
  CHECK_THAT(profile.run({"tasks", "plan", "-h"}).out, says("--model ID"));
}

}  // namespace cowork::test
