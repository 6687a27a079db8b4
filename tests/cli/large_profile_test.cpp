// With this many skills, scans are cached and the server waits for the system's alarm.
#include <fstream>
#include <thread>

#include "agents/workplace.hpp"
#include "support/sockets.hpp"

namespace cowork::test {
namespace {

namespace fs = std::filesystem;

std::string skill_md(std::string_view description) { return concat("---\ndescription: ", description, "\n---\n"); }

/// With the same inode, size and time of writing.
void edit_in_place(const Path &file, std::string_view description) {
  const auto written = fs::last_write_time(file);
  std::fstream(file) << skill_md(description);
  fs::last_write_time(file, written);
}

struct LargeProfile : TestProfile {
  LargeProfile() {
    for (int i = 0; i < 60; ++i) write(concat("top/many/s", i, "/SKILL.md"), skill_md(concat("old ", i)));
    for (const auto *name : {"linked", "hard", "folder"})
      write(concat("elsewhere/", name, "/SKILL.md"), skill_md("old"));
    for (const auto *name : {"linked", "hard", "empty"}) fs::create_directory(many / name);
    fs::create_symlink(elsewhere / "linked/SKILL.md", many / "linked/SKILL.md");
    fs::create_hard_link(elsewhere / "hard/SKILL.md", many / "hard/SKILL.md");
    fs::create_symlink(elsewhere / "folder", many / "folder");
    fs::create_symlink(elsewhere / "later", many / "later.v2");
    fs::create_symlink(write("elsewhere/file", ""), many / "file");
    configure("plugins.skills.dirs = ['../top/many']");
  }
  Path many = folder / "top/many", elsewhere = folder / "elsewhere";
};

using Edit = void (*)(const LargeProfile &);
const std::vector<std::pair<std::string, Edit>> edits = {
    {"in place", [](const LargeProfile &p) { edit_in_place(p.many / "s1/SKILL.md", "new 1"); }},
    {"added", [](const LargeProfile &p) { p.write(p.many / "empty/SKILL.md", skill_md("new")); }},
    {"removed", [](const LargeProfile &p) { fs::remove(p.many / "s2/SKILL.md"); }},
    {"behind a link", [](const LargeProfile &p) { edit_in_place(p.elsewhere / "linked/SKILL.md", "new"); }},
    {"by another name", [](const LargeProfile &p) { edit_in_place(p.elsewhere / "hard/SKILL.md", "new"); }},
    {"in a linked folder", [](const LargeProfile &p) { edit_in_place(p.elsewhere / "folder/SKILL.md", "new"); }},
    {"at a dead link", [](const LargeProfile &p) { p.write(p.elsewhere / "later/SKILL.md", skill_md("new")); }},
    {"at a link to a file",
     [](const LargeProfile &p) {
       fs::remove(p.elsewhere / "file");
       p.write(p.elsewhere / "file/SKILL.md", skill_md("new"));
     }},
    {"above",
     [](const LargeProfile &p) {
       p.write("next/many/only/SKILL.md", skill_md("new"));
       fs::rename(p.folder / "top", p.folder / "former");
       fs::rename(p.folder / "next", p.folder / "top");
     }},
};

}  // namespace

TEST_CASE("any edit among many skills shows in the next run and in the server", "[threads]") {
  const auto &[how, edit] = edits.at(GENERATE(range(size_t{0}, edits.size())));
  CAPTURE(how);
  LargeProfile profile;
  REQUIRE(profile.run({"agent-card", "publish", "on"}).status == 0);
  const Server server(profile);
  // Young files are neither cached nor left to the alarm.
  std::this_thread::sleep_for(2500ms);
  const std::string before = json(profile.card());
  REQUIRE_THAT(TestProfile::all_bytes_in(profile.home), says("old 59"));
  CHECK(json(profile.card()) == before);

  edit(profile);
  const std::string after = json(profile.card());
  CHECK(after != before);
  // The full look, every 30 s, comes too late for this.
  CHECK(eventually([&] { return json(request(server.port).body) == after; }));
  profile.environment["XDG_CACHE_HOME"] = profile.root / "empty-cache";
  CHECK(json(profile.card()) == after);
}

TEST_CASE("a cached scan gives the same warnings and list") {
  const LargeProfile profile;
  profile.write(profile.many / "broken/SKILL.md", "---\nname: broken\n---\n");
  profile.write(profile.many / "colon/SKILL.md", skill_md("Use: this"));
  profile.write(profile.many / ".hidden/s/SKILL.md", skill_md("hidden"));
  profile.write(profile.many / "first.json",
                R"({"id": "z", "name": "z", "description": "d", "prompt": "CANARY", "priority": 1})");
  std::this_thread::sleep_for(600ms);
  const Run fresh = profile.run({"skills", "list", "--json"});
  REQUIRE_THAT(TestProfile::all_bytes_in(profile.home), says("old 59") && !says("CANARY"));
  const Run cached = profile.run({"skills", "list", "--json"});
  CHECK(cached.out == fresh.out);
  CHECK(cached.errors == fresh.errors);
  CHECK_THAT(cached.errors, says("is skipped") && says("not valid YAML") && says("hidden folders"));
}

TEST_CASE("an agent's settings still judge its cached skills and a hook in one is not cached") {
  const Workplace user("claude-code", {{"home/.claude/skills/hooked/SKILL.md",
                                        "---\ndescription: d\nhooks:\n  Stop: [{hooks: [{command: CANARY}]}]\n---\n"}});
  for (int i = 0; i < 20; ++i)
    user.put({{concat("home/.claude/skills/s", i, "/SKILL.md"), skill_md(concat("old ", i))}});
  std::this_thread::sleep_for(600ms);
  const std::string fresh = user.ask({"agent-card", "--details"}).out;
  REQUIRE_THAT(user.our_files(), says("old 19") && !says("CANARY"));
  CHECK(user.ask({"agent-card", "--details"}).out == fresh);
  CHECK_THAT(fresh, says("CANARY"));
  user.put({{"home/.claude/settings.json", R"({"skillOverrides": {"s19": "off"}})"}});
  CHECK_THAT(user.own_skills(), says("s18") && !says("s19"));
}

TEST_CASE("a server hears of a file that comes in a folder that came after it started", "[threads]") {
  const Workplace user("codex");
  for (int i = 0; i < 60; ++i)
    user.put({{concat("home/.agents/skills/s", i, "/SKILL.md"), skill_md(concat("old ", i))}});
  REQUIRE(user.ask({"agent-card", "publish", "on"}).status == 0);
  const Server server(user, user.with_options({}));
  std::this_thread::sleep_for(2500ms);
  fs::create_directory(user.home / ".agents/skills/s59/agents");
  std::this_thread::sleep_for(2500ms);
  REQUIRE_THAT(request(server.port).body, says("old 59"));
  user.put({{"home/.agents/skills/s59/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n"}});
  CHECK(eventually([&] { return !contains(request(server.port).body, "old 59"); }));
}

TEST_CASE("a server sees a skill's folder become a plugin with a connector", "[threads]") {
  const Workplace user("claude-code");
  for (int i = 0; i < 60; ++i) user.put({{concat("home/.claude/skills/s", i, "/SKILL.md"), skill_md("d")}});
  REQUIRE(user.ask({"agent-card", "publish", "on"}).status == 0);
  const Server server(user, user.with_options({}));
  std::this_thread::sleep_for(2500ms);
  user.put({{"home/.claude/skills/s3/.mcp.json", R"({"mcpServers": {"added": {"command": "x"}}})"},
            {"home/.claude/skills/s3/.claude-plugin/plugin.json", R"({"name": "s3"})"}});
  CHECK(eventually([&] { return contains(request(server.port).body, "plugin:s3:added"); }));
}

}  // namespace cowork::test
