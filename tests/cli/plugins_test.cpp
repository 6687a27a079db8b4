#include <unistd.h>

#include <csignal>

#include "support/catch.hpp"
#include "support/cowork_database.hpp"

namespace cowork::test {
namespace {

Path built(std::string_view name) { return build_folder() / concat("tests/plugins/", name, ".so"); }

/// The plugin "bad" loses its section, and nothing else is lost.
void check_costs_only_itself(const TestProfile &profile, const std::string &cause) {
  profile.add_skill("kept");
  profile.add_actor("good", extension_members("good"), "", R"({"fine": true})");
  const Run run = profile.run({"agent-card"});
  const Json card = run.json();
  CHECK(run.status == 0);
  CHECK(each(card["skills"], "id") == "kept");
  CHECK(each(card["capabilities"]["extensions"], "uri") ==
        "urn:cowork-os:agent-card:tool-hints:v1 https://example.com/good");
  CHECK(each(hints(card)["gaps"], "plugin") == "bad");
  CHECK_THAT(run.errors, says("plugin bad skipped: ") && says(cause));
  CHECK_THAT(run.out, !says(profile.root));
}

bool leaves_a_process(const Path &plugin) {
  const pid_t group = std::stoi(contents(plugin.native() + ".group"));
  return !eventually([&] { return !group_is_running(group); });
}

}  // namespace

TEST_CASE("a plugin that misbehaves costs only its own section") {
  const auto [acts, reply, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"crash", "{}", "crashed (Segmentation fault)"},
      {"hang", "{}", "did not answer within 1.5 s"},
      {"spew", "{}", "did not answer within"},
      {"exit", "{}", "exited with status 0"},
      {"throw", "{}", "it threw an exception: no GPU today"},
      {"fork crash", "{}", "crashed"},
      {"chatter", "{}", "more than the limit"},
      {"bloat", "{}", "larger than the limit"},
      {"", "{\"a\": ", "not valid JSON"},
      {"", "{\"a\": \"\xFF\"}", "not UTF-8"},
      {"", "[1]", "(root) must be an object (rule: type, value: [1])"},
  }));
  CAPTURE(acts, reply);
  const TestProfile profile;
  profile.configure(acts == "hang" || acts == "spew" ? "plugins.bad.timeout_s = 1.5" : "plugins.bad.timeout_s = 120");
  const Path plugin = profile.add_actor("bad", extension_members("bad"), acts, reply);
  check_costs_only_itself(profile, cause);
  CHECK_FALSE(leaves_a_process(plugin));
}

TEST_CASE("a plugin with a bad description costs only its own section") {
  const auto [members, cause] = GENERATE(table<std::string, std::string>({
      {R"("section": "extension", "extensionUri": "URN:cowork-os:mine")", "reserved"},
      {R"("section": "extension")", "needs an extensionUri"},
      {R"("section": "everything")", "/section must be one of"},
      {R"("section": "model")", "plugin model-pricing owns the model section"},
      {extension_members("bad") + R"(, "schema": {"allOf": [{"$ref": "#"}]})", "before it answered"},
      {extension_members("bad") + R"(, "schema": {"required": ["size"]})", "/size is missing"},
  }));
  const TestProfile profile;
  profile.add_actor("bad", members, "", R"({"class": "local"})");
  check_costs_only_itself(profile, cause);
}

TEST_CASE("a plugin that cannot be loaded costs only its own section", "[linux]") {
  const auto [name, cause] = GENERATE(table<std::string, std::string>({
      {"wrong-abi", "it needs ABI 2 and this host has 1"},
      {"no-export", "does not export cowork_plugin"},
      {"missing-symbol", "cannot be loaded (undefined symbol: defined_nowhere); link it"},
      {"crashes-at-load", "while it was loaded"},
      {"half", "copy"},
      {"text", "cannot be loaded (invalid ELF header); it must be a whole shared object"},
  }));
  const TestProfile profile;
  std::string bytes = contents(built(name));
  if (name == "half") bytes = contents(built("actor")).substr(0, 9000);
  if (name == "text") bytes = std::string(200, 't');
  profile.write("cowork-host/plugins/libbad.so", bytes);
  check_costs_only_itself(profile, cause);
}

TEST_CASE("prints and forked children neither reach nor hold up the card") {
  const TestProfile profile;
  profile.configure("plugins.noisy.timeout_s = 600");
  const Path plugin = profile.add_actor("noisy", extension_members("noisy"), "fork print", R"({"said": "this"})");
  const Run run = profile.run({"agent-card", "--strict"});
  CHECK(run.status == 0);
  CHECK(
      json(run.json()["capabilities"]["extensions"].at(1)) ==
      json(
          R"({"uri": "https://example.com/noisy", "description": "An actor.", "required": false, "params": {"said": "this"}})"));
  CHECK_FALSE(leaves_a_process(plugin));
}

TEST_CASE("workers run side by side and none outlives the host") {
  const TestProfile profile;
  std::vector<Path> plugins;
  std::string config;
  for (int i = 0; i < 10; ++i) {
    plugins.push_back(profile.add_actor(concat('p', i), extension_members(concat(i)), "fork hang", "{}"));
    config += concat("plugins.p", i, ".timeout_s = 600\n");
  }
  profile.configure(config);
  Running host(profile.launch({"agent-card"}));
  for (const Path &plugin : plugins)
    REQUIRE(eventually([&] { return contents(plugin.native() + ".group").ends_with('\n'); }));
  CHECK(host.finish(GENERATE(SIGINT, SIGKILL)).out.empty());
  for (const Path &plugin : plugins) CHECK_FALSE(leaves_a_process(plugin));
}

TEST_CASE("a third party adds entries and cannot replace one") {
  const TestProfile profile;
  profile.add_skill("taken");
  profile.add_actor(
      "more", R"("section": "skills")", "gap",
      R"([{"id": "taken", "name": "n", "description": "d", "tags": ["t"]}, {"id": "new", "name": "n", "description": "d", "tags": ["t"]}])");
  const Run run = profile.run({"agent-card"});
  CHECK(each(run.json()["skills"], "description") == "Does taken d");
  CHECK(json(hints(run.json())["gaps"]) ==
        json(R"([{"section": "skills", "plugin": "more", "reason": "One shelf was locked."}])"));
  CHECK_THAT(run.errors, says("plugin more: \"taken\" is dropped"));
}

TEST_CASE("a third party can ask for a price or own the model") {
  const TestProfile profile;
  profile.add_actor("asks", extension_members("asks"), "ask", R"({"model": "gpt-5"})");
  CHECK(profile.card()["capabilities"]["extensions"].at(1)["params"]["inputPer1M"].number() == 1.25);
  profile.configure("plugins.model-pricing.enabled = false");
  profile.add_actor("owner", R"("section": "model")", "", R"({"class": "local", "model": "mine"})");
  CHECK(hints(profile.card())["model"]["model"].string() == "mine");
}

TEST_CASE("what a provider lacks is a gap of whoever asked it") {
  const TestProfile profile;
  profile.write("model-metadata-cache.json", "{");
  profile.add_actor("asks", extension_members("asks"), "ask", R"({"model": "gpt-5"})");
  CHECK(each(hints(profile.card())["gaps"], "plugin") == "model-pricing asks");
}

TEST_CASE("a worker gets only the variables that the config passes") {
  TestProfile profile;
  profile.environment.insert({{"PASSED", "1"}, {"WITHHELD", "1"}});
  profile.configure("plugins.p.pass_env = ['PASSED']");
  profile.add_actor("p", extension_members("p"), "environment", "{}");
  CHECK(json(profile.card()["capabilities"]["extensions"].at(1)["params"]) == R"({"passed":true,"withheld":false})");
}

TEST_CASE("a third party adds commands and cannot replace one") {
  const TestProfile profile;
  profile.configure("plugins.p.colour = 'red'");
  profile.add_actor(
      "p",
      R"("configSchema": {}, "commands": [{"words": ["tasks", "plan"], "help": "Stolen", "method": "m"},)"
      R"({"words": ["tasks", "greet"], "arguments": "WHO", "help": "Greets", "method": "m", "options": [{"name": "times", "value": "N", "help": ""}]}])",
      "echo", "");
  const Json request = profile.json({"--times", "2", "tasks", "greet", "you", "--json"});
  CHECK(json(request["params"]) ==
        json(R"({"args": ["you"], "options": {"times": "2", "json": true}, "format": "json"})"));
  CHECK(json(request["config"]) == R"({"colour":"red"})");
  CHECK(request["agent"].string() == "cowork");
  CHECK(request["coworkEnabled"].is_true());
  CHECK(request["projectDir"].string() == profile.root);
  const Run help = profile.run({"--help"});
  CHECK_THAT(help.out, says("Greets") && !says("Stolen"));
  CHECK_THAT(help.errors, says("its command \"tasks plan\" is left out"));
}

TEST_CASE("a plugin is not even loaded if it is off or elsewhere or open to others") {
  const TestProfile profile;
  const Path off = profile.add_actor("off", extension_members("off"), "", "{}");
  const Path open = profile.add_actor("open", extension_members("open"), "", "{}");
  profile.add_actor("skills", extension_members("twin"), "", "{}");
  profile.copy_in(built("crashes-at-load"), profile.root / "in-working-folder.so");
  std::filesystem::permissions(open, std::filesystem::perms::others_write, std::filesystem::perm_options::add);
  profile.configure("plugins.off.enabled = false");
  const Run run = profile.run({"plugins", "list", "--json"});
  CHECK(each(run.json(), "id") == "builtin-tools estimator mcp model-pricing permissions skills off open");
  CHECK(each(run.json(), "state") == "ok ok ok ok ok ok disabled failed");
  CHECK_THAT(run.errors, says("chmod go-w") && says("has the same id"));
  CHECK_FALSE(is_present(off.native() + ".group"));
  CHECK_FALSE(is_present(open.native() + ".group"));
}

TEST_CASE("plugins check explains each violation") {
  const TestProfile profile;
  const Path plugin =
      profile.add_actor("p", R"("section": "builtInTools")", "",
                        R"([{"name": "t", "readOnly": "yes", "destructive": null, "costClass": "cheap"}])");
  const Run run = profile.run({"plugins", "check", plugin});
  CHECK(run.status == 1);
  CHECK_THAT(run.out, says("/0/reversible is missing (rule: required)") &&
                          says(R"(/0/readOnly must be true or false or null (rule: type, value: "yes"))") &&
                          says("/0/costClass"));
}

TEST_CASE("plugins check refuses what the host would") {
  const TestProfile profile;
  const Path owner = profile.add_actor("owner", R"("section": "model")", "", R"({"class": "local"})");
  CHECK_THAT(profile.run({"plugins", "check", owner}).out, says("model-pricing owns the model section"));
  CHECK(profile.run({"plugins", "check", profile.add_actor("skills", extension_members("twin"), "", "{}")}).status ==
        1);
}

TEST_CASE("plugins install copies a sound plugin to where the chosen agent's are") {
  const auto [agent, folder] = GENERATE(table<std::string, std::string>(
      {{"cowork", "profile/cowork-host/plugins"}, {"codex", "home/.config/cowork-host/codex/plugins"}}));
  const TestProfile profile;
  for (const auto *name : {"hardware", "wrong-abi"}) profile.copy_in(built(name), profile.root / concat(name, ".so"));
  const Run refused = profile.run({"plugins", "install", "wrong-abi.so", "--agent", agent});
  CHECK(refused.status == 1);
  CHECK_THAT(refused.errors, says("it needs ABI 2"));
  CHECK_FALSE(is_present(profile.root / folder));
  CHECK_THAT(profile.run({"plugins", "install", "hardware.so", "--agent", agent}).out, says(folder + "/hardware.so"));
  const Json plugins = profile.json({"plugins", "list", "--json", "--agent", agent});
  CHECK(plugins.find("id", "hardware")["state"].string() == "ok");
}

TEST_CASE("a third party can ask for a price that is in sealed settings") {
  const TestProfile profile;
  CoworkDatabase(profile).set("llm", R"({"modelKey": "sonnet-4-6"})", Seal::app2);
  profile.add_actor("asker", extension_members("asker"), "ask", "");
  CHECK_THAT(profile.run({"plugins", "check", "profile/cowork-host/plugins/asker.so"}).out, says("sonnet-4-6"));
}

TEST_CASE("a plugin folder that cannot be read is a gap") {
  const TestProfile profile;
  profile.write("cowork-host/plugins", "a file");
  CHECK_THAT(json(hints(profile.card())["gaps"]), says("could not be looked for"));
}

TEST_CASE("the example plugins work and a wrong key in their config is named") {
  const TestProfile profile;
  for (const auto *name : {"hardware", "team-tools"}) profile.copy_in(built(name), concat("extra/", name, ".so"));
  profile.write("cowork-host/tools.txt", "drop_test_data destructive local\n\n");
  profile.configure("[plugins.team-tools]\ncatalogue = 'tools.txt'");
  const Args args = {"agent-card", "--plugin-dir", profile.folder / "extra"};
  const Json card = profile.json(args);
  CHECK(card["capabilities"]["extensions"].at(1)["params"]["cores"].integer() == sysconf(_SC_NPROCESSORS_ONLN));
  CHECK(hints(card)["builtInTools"].find("name", "drop_test_data")["destructive"].is_true());
  profile.configure("[plugins.team-tools]\ncatalog = 'tools.txt'");
  CHECK_THAT(profile.run(args).errors,
             says("config.toml:2: plugins.team-tools.catalog is not a known key; did you mean \"catalogue\"?"));
}

TEST_CASE("doctor gives a remedy for each problem") {
  const TestProfile profile;
  profile.add_actor("bad", extension_members("bad"), "crash", "{}");
  profile.write(profile.home / ".cursor/mcp.json", "never read");
  profile.run({"agent-card", "publish", "on"});
  const Run run = profile.run({"doctor", "--json"});
  const Json findings = run.json();
  CHECK(run.status == 1);
  CHECK_THAT(findings.find("subject", "plugin bad")["remedy"].string(), says("bad.so"));
  CHECK_THAT(findings.find("subject", "publishing")["remedy"].string(), says("serve"));
  CHECK_THAT(findings.find("subject", "Cursor config")["state"].string(), says("is not read"));
  profile.configure("[server]\nprot = 1");
  CHECK_THAT(profile.run({"doctor"}).out, says("config.toml:2") && says("Remedy: did you mean"));
}

}  // namespace cowork::test
