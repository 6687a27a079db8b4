#include <set>

#include "support/catch.hpp"
#include "support/cowork_database.hpp"

namespace cowork::test {
namespace {

std::string skill_json(const std::string &id, std::string_view more = "") {
  return concat(R"({"id": ")", id, R"(", "name": ")", id, R"(", "description": "d", "prompt": "CANARY")", more, '}');
}

void add_pack(const TestProfile &profile, const Path &folder, std::string_view name, std::string_view members) {
  profile.write(
      folder / "cowork.plugin.json",
      concat(R"({"name": ")", name, R"(", "displayName": "P", "version": "1.0.0", "description": "", "type": "pack", )",
             members, '}'));
}

std::string numbered_skills(std::string_view prefix, int count) {
  std::vector<std::string> skills;
  skills.reserve(static_cast<size_t>(count));
  for (int i = 0; i < count; ++i) skills.push_back(skill_json(concat(prefix, 100 + i)));
  return concat(R"("skills": [)", join(skills, ","), ']');
}

std::set<std::string> names_of(const JsonView &list) {
  std::set<std::string> names;
  for (const JsonView entry : list.items()) names.insert(entry["name"].string());
  return names;
}

std::string asar_with(std::string_view package) {
  const std::string index =
      concat(R"({"files":{"dist":{"files":{"package.json":{"size":1,"offset":"0"}}},"package.json":{"size":)",
             package.size(), R"(,"offset":"3"}}})");
  std::string archive;
  for (const size_t size : {size_t{4}, index.size() + 10, index.size() + 6, index.size()})
    archive += std::string{static_cast<char>(size), 0, 0, 0};
  return concat(archive, index, "__abc", package);
}

}  // namespace

TEST_CASE("packs give the skills that CoWork's own loader does") {
  if (!has_real_data()) return;
  const Path folder = data_folder() / "desktop/packs/cases";
  const Json cases = parse_json(contents(folder / "cases.json"));
  REQUIRE(cases.size() == 13);
  for (const JsonView one : cases.items()) {
    CAPTURE(one["name"].text());
    const TestProfile profile;
    if (one["profile"].is_string()) profile.copy_in(folder / one["profile"].text());
    const CoworkDatabase database(profile);
    if (one["row"].is_object()) database.set("plugin-packs", compact_json(one["row"]));
    Json names = Json::object();
    for (const Json card = profile.json({"agent-card", "--cowork-dir", folder / "install"});
         const JsonView skill : card["skills"].items())
      names.add(skill["id"].text(), skill["name"]);
    CHECK(json(names) == json(one["expected"]));
  }
}

TEST_CASE("a full installation has CoWork's 484 skills and each names its pack") {
  if (!has_real_data()) return;
  const TestProfile profile;
  profile.copy_in(data_folder() / "cowork/install", "app");
  profile.copy_in(data_folder() / "desktop/packs/install", "app");
  const CoworkDatabase database(profile);
  std::set<std::string> lines;
  for (const Json skills =
           profile.json({"skills", "list", "--json", "--strict", "--cowork-dir", profile.folder / "app"});
       const JsonView skill : skills.items()) {
    if (skill["inUse"].is_true()) lines.insert(concat(skill["id"].text(), '\t', skill["pack"].text_or("-")));
  }
  CHECK(concat("id\tpack\n", join(lines, "\n"), '\n') == contents(data_folder() / "desktop/packs/expected-skills.tsv"));
}

TEST_CASE("a pack's skills follow its switches and replace others only while it is on") {
  const auto [row, policies, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"{}", "{}", "a own In A Folder"},
      {R"({"packs": {"p": false}})", "{}", "Mine"},
      {R"({"skills": {"p": {"own": false, "off": true}}})", "{}", "a off In A Folder"},
      {R"({"packs": {"p": false}})", R"({"packs": {"required": ["p"]}})", "a own In A Folder"},
      {"{}", R"({"packs": {"allowed": ["q"]}})", "Mine"},
      {"{}", "{", "Mine"},
  }));
  const TestProfile profile;
  CoworkDatabase(profile).set("plugin-packs", row);
  profile.write("policies.json", policies);
  profile.add_skill("own", R"("name": "Mine")");
  profile.write("extensions/x/f/SKILL.md", "no header");
  add_pack(profile, "extensions/x", "p",
           concat(R"("skillDirectories": [{"id": "p:in-a_folder", "path": "f"}], "skills": [)", skill_json("a"), ',',
                  skill_json("own"), ',', skill_json("off", R"(, "enabled": false)"), ']'));
  CHECK(each(profile.card()["skills"], "name") == expected);
  CHECK_THAT(profile.run({"skills", "list"}).out, says("cowork.plugin.json (pack p)") && !says("CANARY"));
}

TEST_CASE("a bad pack or skill costs only itself and leaves a gap") {
  const TestProfile profile;
  add_pack(profile, "extensions/a", "a", concat(R"("skills": [{"id": "bad"}, )", skill_json("good"), ']'));
  profile.write("extensions/b/cowork.plugin.json", R"({"name": "b"})");
  const Run run = profile.run({"agent-card"});
  CHECK(each(run.json()["skills"], "id") == "good");
  CHECK(each(hints(run.json())["gaps"], "count") == "2");
  CHECK_THAT(run.errors, says("skill \"bad\": it needs \"name\"") &&
                             says("b/cowork.plugin.json is skipped: it needs \"displayName\""));
}

TEST_CASE("a pack that has code of its own is a gap") {
  const TestProfile profile;
  add_pack(profile, "extensions/a", "runner", R"("main": "index.js")");
  CHECK(each(hints(profile.card())["gaps"], "subject") == "runner");
}

TEST_CASE("the 200 are chosen by source and keep their order") {
  const TestProfile profile;
  profile.add_skill("z-own");
  profile.write("app/resources/skills/m.json", skill_json("m-bundled"));
  add_pack(profile, "app/resources/plugin-packs/p", "p", numbered_skills("a", 200));
  add_pack(profile, "extensions/q", "q", numbered_skills("b", 1));
  profile.add_actor("more", R"("section": "skills")", "",
                    R"([{"id": "third", "name": "T", "description": "d", "tags": ["t"]}])");
  const Run run = profile.run({"agent-card", "--strict", "--cowork-dir", profile.folder / "app"});
  CHECK(run.status == 0);
  CHECK(each(run.json()["skills"], "id").ends_with("a294 a295 b100 m-bundled z-own third"));
  CHECK(each(hints(run.json())["gaps"], "omitted") == "4");
  CHECK_THAT(run.out, !says("\"rank\""));
}

TEST_CASE("switched-off tools are those of CoWork's own settings code") {
  if (!has_real_data()) return;
  const std::string version = GENERATE("0.5.51", "0.9.0");
  const TestProfile profile;
  const CoworkDatabase database(profile);
  const Path app = profile.write("app/package.json", R"({"version": ")" + version + "\"}").parent_path();
  const auto tools = [&] { return names_of(hints(profile.json({"agent-card", "--cowork-dir", app}))["builtInTools"]); };
  database.set("builtintools", "not JSON");
  const auto all = tools();
  const Json cases = parse_json(contents(data_folder() / "desktop/tools/cases.json"));
  REQUIRE(cases.size() == 13);
  for (const JsonView one : cases.items()) {
    CAPTURE(version, one["name"].text());
    database.execute("DELETE FROM secure_settings");
    if (one["settings"].is_object()) database.set("builtintools", compact_json(one["settings"]));
    auto expected = all;
    std::erase_if(expected,
                  [&](const std::string &name) { return one["off"].lists(name) || one["alsoOffLater"].lists(name); });
    CHECK(tools() == expected);
  }
}

TEST_CASE("a switched-off tool stays off the card unless its row is unreadable") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  profile.configure("plugins.builtin-tools.risk.run_command = 'destructive'");
  database.set(
      "builtintools",
      R"({"categories": {"shell": {}, "file": {"enabled": false}}, "toolOverrides": {"read_file": {"enabled": true}}})");
  CHECK_THAT(each(hints(profile.card())["builtInTools"], "name"),
             says(" read_file ") && !says(" run_command ") && !says(" delete_file ") && !says(" x_search "));
  database.set("builtintools", "{}", Seal::keychain);
  const Json sealed = hints(profile.card());
  CHECK_THAT(each(sealed["builtInTools"], "name"), says(" run_command ") && says(" x_search "));
  CHECK_THAT(sealed["gaps"].find("section", "builtInTools")["reason"].string(), says("switched off are listed too"));
}

TEST_CASE("a packaged app's version is in its app.asar") {
  const auto [resources, named] = GENERATE(table<Path, Path>(
      {{"app/resources", "app"}, {"app/Contents/Resources", "app"}, {"app/Resources", "app/Resources"}}));
  const TestProfile profile;
  const Args args = {"agent-card", "--cowork-dir", profile.folder / named};
  const std::string archive = asar_with(R"({"version": "0.6.1"})");
  profile.write(resources / "app.asar", archive);
  profile.write(resources / "skills/a.json", skill_json("a"));
  add_pack(profile, resources / "plugin-packs/p", "p", numbered_skills("p", 1));
  add_pack(profile, resources / "plugin-packs/q", "q", numbered_skills("q", 1) + R"(, "coworkVersion": "0.4.0")");
  const Json card = profile.json(args);
  CHECK(card["version"].string() == "0.6.1");
  CHECK(each(card["skills"], "id") == "a p100");
  profile.write(resources / "app.asar", archive.substr(0, archive.size() - 1));
  CHECK_THAT(profile.run(args).errors, says("app.asar: it is cut short"));
  if (!is_present(data_folder())) return;
  profile.write(resources / "app.asar", contents(data_folder() / "desktop/app.asar"));
  CHECK(profile.json(args)["version"].string() == "0.5.51");
}

TEST_CASE("a subscription has no price and its estimate says whose the costs are") {
  const auto [credentials, is_subscription] = GENERATE(table<std::string, bool>({
      {R"("apiKey": "sk-ant-oat-CANARY")", true},
      {R"("apiKey": "sk-ant-api-CANARY", "subscriptionToken": "sk-ant-oat-CANARY")", true},
      {R"("apiKey": "sk-ant-api-CANARY", "subscriptionToken": "sk-ant-oat-CANARY", "authMethod": "api_key")", false},
  }));
  const TestProfile profile;
  const CoworkDatabase database(profile);
  database.set("llm", concat(R"({"modelKey": "sonnet-4-6", "anthropic": {)", credentials, "}}"));
  for (int i = 0; i < 12; ++i) database.add_task(concat(i), "completed", 1000, 2000 + i, 0.5, "sonnet-4-6");
  CHECK(hints(profile.card())["model"]["class"].string() == (is_subscription ? "unknown" : "metered"));
  const Json estimate = profile.json({"tasks", "plan", "--estimate", "x", "--json"});
  CHECK(estimate["estimatedCost"].number() == 0.5);
  CHECK(contains(estimate["summary"].text(), "The costs are list prices") == is_subscription);
  CHECK_THAT(TestProfile::all_bytes_in(profile.home), !says("CANARY"));
}

}  // namespace cowork::test
