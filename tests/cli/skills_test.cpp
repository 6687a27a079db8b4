#include "support/catch.hpp"
#include "support/cowork_database.hpp"

namespace cowork::test {
namespace {

std::string header(std::string_view description, std::string_view more = "") {
  return concat("---\ndescription: ", description, '\n', more, "---\n");
}

}  // namespace

TEST_CASE("every real SKILL.md header is read as PyYAML reads it") {
  if (!has_real_data()) return;
  const TestProfile profile;
  profile.copy_in(data_folder() / "skills", "skills");
  const Json listed = profile.json({"skills", "list", "--json", "--strict"});
  const std::string expected = contents(data_folder() / "skills/expected.jsonl");
  REQUIRE(listed.size() == 79);
  for (const auto line : split(trim(expected), '\n')) {
    const Json wanted = parse_json(line);
    const JsonView skill =
        listed.find("path", concat(profile.folder, "/skills/", wanted["folder"].text(), "/SKILL.md"));
    CHECK(skill["name"].text() == wanted["name"].text());
    CHECK(skill["description"].text() == wanted["description"].text());
  }
}

TEST_CASE("an unquoted colon lists the skill with a warning") {
  const TestProfile profile;
  profile.write("skills/a/SKILL.md", header("Use when: asked"));
  const Run run = profile.run({"agent-card"});
  CHECK(each(run.json()["skills"], "description") == "Use when: asked");
  CHECK_THAT(run.errors, says("a/SKILL.md: its header is not valid YAML (line 2"));
}

TEST_CASE("linked and nested skills are found once and a dead link is reported") {
  const TestProfile profile;
  profile.write("elsewhere/one/SKILL.md", header("1"));
  profile.write("elsewhere/two.md", header("2", "metadata:\n  category: Own\n"));
  profile.write("skills/group/three/skill.md", header("3"));
  std::filesystem::create_directories(profile.folder / "skills/two");
  for (const auto &[target, link] : {std::pair{"elsewhere/one", "one"},
                                     {"elsewhere/one", "same"},
                                     {"elsewhere/two.md", "two/SKILL.md"},
                                     {"skills", "group/loop"},
                                     {"gone", "dead"}}) {
    std::filesystem::create_symlink(profile.folder / target, profile.folder / "skills" / link);
  }
  const Run run = profile.run({"agent-card"});
  CHECK(each(run.json()["skills"], "id") == "one three two");
  CHECK(each(run.json()["skills"], "tags") == R"(["skill"] ["group"] ["Own"])");
  CHECK_THAT(run.errors, says("skills/dead is skipped: it is a link that leads nowhere"));
}

TEST_CASE("skills in folders of one name are told apart and a template is no skill") {
  const TestProfile profile;
  profile.write("skills/mail/skill/SKILL.md", header("1", "name: mail\ntags: \"[post, letters]\"\n"));
  profile.write("skills/shop/skill/SKILL.md", header("2", "name: shop\n"));
  profile.write("skills/shop/skill/templates/dark/SKILL.md", header("3"));
  const Json card = profile.json({"agent-card", "--strict"});
  CHECK(each(card["skills"], "id") == "mail shop");
  CHECK(each(card["skills"], "tags") == R"(["post"] ["shop"])");
  profile.configure("plugins.skills.disabled = ['skill']");
  CHECK(profile.card()["skills"].size() == 0);
}

TEST_CASE("a skill in a hidden folder is said to be passed over unless it is linked") {
  const TestProfile profile;
  for (const auto *name : {"one", "two"}) profile.write(concat("skills/.store/", name, "/SKILL.md"), header(name));
  std::filesystem::create_directories(profile.folder / "skills/a/b");
  std::filesystem::create_symlink("../../.store/two", profile.folder / "skills/a/b/two");
  const Run run = profile.run({"agent-card"});
  CHECK(each(run.json()["skills"], "id") == "two");
  CHECK_THAT(run.errors, says("1 skill in hidden folders passed over"));
  CHECK_THAT(profile.run({"skills", "list"}).out, says("Not on the card: it is in a hidden folder"));
}

TEST_CASE("a broken skill costs only itself") {
  const TestProfile profile;
  profile.add_skill("good");
  profile.add_skill("promptless", R"("prompt": "")");
  profile.write("skills/cut.json", "{\"id\": ");
  profile.write("skills/plain/SKILL.md", "# No header");
  const Run run = profile.run({"agent-card"});
  CHECK(each(run.json()["skills"], "id") == "good");
  CHECK(each(hints(run.json())["gaps"], "count") == "3");
  CHECK_THAT(run.errors, says("cut.json is skipped: not valid JSON") && says("needs \"prompt\"") &&
                             says("plain/SKILL.md is skipped"));
}

TEST_CASE("later sources replace earlier ones and skills list says why any is left off") {
  const TestProfile profile;
  const auto manifest = [&](const Path &folder, std::string_view id) {
    profile.write(folder / concat(id, ".json"),
                  compact_json(Json::object({{"id", id}, {"name", id}, {"description", folder}, {"prompt", "p"}})));
  };
  for (const auto *id : {"a", "b", "c", "d"}) manifest("app/resources/skills", id);
  for (const auto *id : {"b", "c"}) manifest("external", id);
  manifest("mine", "c");
  profile.write("mine/a/SKILL.md", header("a manifest has this id"));
  profile.write("mine/e/SKILL.md", header("folder"));
  profile.write("skills/unimported/SKILL.md", header("CoWork cannot see this"));
  profile.write("skills/d.security.json", "{}");
  profile.add_skill("d", R"("enabled": false)");
  profile.add_skill("f", R"("type": "guideline")");
  profile.add_skill("g");
  CoworkDatabase(profile).set(
      "skills", compact_json(Json::object({{"externalSkillDirectories", Json::array({profile.folder / "external"})}})));
  profile.configure("cowork.install_dir = '../app'\n[plugins.skills]\ndirs = ['../mine']\ndisabled = ['g']\n");

  CHECK(each(profile.json({"agent-card", "--strict"})["skills"], "description") ==
        "app/resources/skills external mine folder");
  const Json listed = profile.json({"skills", "list", "--json"});
  CHECK(listed.size() == 13);
  CHECK_THAT(each(listed, "reason"), says("replaced by") && says("disabled in its manifest") && says("guideline") &&
                                         says("disabled in the config") && says("import the folder"));
}

TEST_CASE("the card has the first 200 skills in order and counts the rest") {
  const TestProfile profile;
  for (int i = 0; i < 200; ++i) profile.add_skill(concat('s', 1000 + i), R"("category": "c")");
  profile.add_skill("urgent", R"("priority": 1, "category": "z", "description": ")" + std::string(600, 'd') + '"');
  profile.add_skill("B", R"("category": "A")");
  profile.add_skill("a", R"("category": "a")");
  const Json card = profile.card();
  CHECK(card["skills"].size() == 200);
  CHECK(each(card["skills"], "id").starts_with("urgent a B s1000"));
  CHECK(card["skills"].at(0)["description"].text() == std::string(499, 'd') + "…");
  CHECK(each(hints(card)["gaps"], "omitted") == "3");
  CHECK(each(hints(card)["gaps"], "count") == "3");
  const Json listed = profile.json({"skills", "list", "--json"});
  CHECK(listed.at(0)["description"].text().size() == 600);
  CHECK_THAT(listed.at(200)["reason"].string(), says("only 200"));
}

}  // namespace cowork::test
