#include <csignal>

#include "support/catch.hpp"
#include "support/cowork_database.hpp"
#include "support/sockets.hpp"

namespace cowork::test {
namespace {

constexpr std::string_view other_agent = "card.name = 'Other'\ncowork.enabled = false\n";

/// A CoWork in its usual folder, with a skill, a key and publishing on, and another agent's config elsewhere.
struct BesideCowork : TestProfile {
  BesideCowork() {
    folder = home / ".cowork";
    environment.erase("COWORK_USER_DATA_DIR");
    add_skill("coworks-own");
    run({"agent-card", "keygen"});
    run({"agent-card", "publish", "on"});
  }
  [[nodiscard]] bool is_published(const Args &more = {}) const {
    Args args = {"agent-card", "publish", "status", "--json"};
    args.insert(args.end(), more.begin(), more.end());
    return json(args)["publishAgentCard"].is_true();
  }
  Path config = write(root / "other.toml", other_agent);
};

}  // namespace

TEST_CASE("another agent's card has nothing of CoWork's") {
  const TestProfile profile;
  CoworkDatabase(profile).set("llm", R"({"modelKey": "sonnet-4-6"})");
  profile.configure("[cowork]\nenabled = false\n");
  CHECK_THAT(profile.run({"agent-card"}).errors, says("config.toml:2") && says("give it a name"));
  profile.configure(concat(other_agent, "[plugins.builtin-tools.risk]\nwipe = 'destructive'\n"));
  const Run run = profile.run({"agent-card", "--strict"});
  CHECK(run.status == 0);
  CHECK_THAT(run.out, !says("CoWork") && !says("sonnet"));
  CHECK(json(hints(run.json())["builtInTools"]) ==
        json(R"([{"name": "wipe", "readOnly": false, "destructive": true, "reversible": false, "costClass": "local",
                "description": null, "effects": null, "network": null}])"));
}

TEST_CASE("a described agent takes no skill or key or switch from a profile that was only found") {
  BesideCowork profile;
  const std::string before = TestProfile::all_bytes_in(profile.folder);
  const Json card = profile.json({"agent-card", "--config", profile.config});
  CHECK(card["skills"].size() == 0);
  CHECK_FALSE(card["signatures"].exists());
  CHECK_FALSE(profile.is_published({"--config", profile.config}));

  const bool moved = GENERATE(false, true);
  if (moved) profile.environment["XDG_STATE_HOME"] = profile.root / "state";
  profile.run({"agent-card", "publish", "on", "--config", "other.toml"});
  profile.run({"agent-card", "keygen", "--config", "other.toml"});
  std::filesystem::create_symlink(profile.config, profile.root / "link.toml");
  CHECK(profile.is_published({"--config", "link.toml"}));
  CHECK_FALSE(profile.is_published({"--config", profile.write(profile.root / "third.toml", other_agent)}));
  CHECK_THAT(
      TestProfile::all_bytes_in(moved ? profile.root / "state/cowork-host" : profile.home / ".local/state/cowork-host"),
      says("PRIVATE KEY"));
  CHECK(TestProfile::all_bytes_in(profile.folder) == before);
}

TEST_CASE("a described agent uses a profile that is named or holds its config") {
  const BesideCowork profile;
  const auto skills = [&](const Args &args) { return each(profile.json(args)["skills"], "id"); };
  CHECK(skills({"agent-card", "--config", profile.config, "--user-data-dir", profile.folder}) == "coworks-own");
  CHECK(skills({"agent-card", "--config", profile.write("other.toml", other_agent)}) == "coworks-own");
  CHECK(skills({"agent-card", "--config", profile.write("profiles/work/other.toml", other_agent)}).empty());
}

TEST_CASE("a described agent's broken config turns off its own switch and not CoWork's") {
  const BesideCowork profile;
  profile.run({"agent-card", "publish", "on", "--config", profile.config});
  profile.write(profile.config, "[");
  CHECK_THAT(profile.run({"agent-card", "publish", "off", "--config", profile.config}).errors,
             says("publishing is off now"));
  profile.write(profile.config, other_agent);
  CHECK_FALSE(profile.is_published({"--config", profile.config}));
  CHECK(profile.is_published());
}

TEST_CASE("a server does not turn into another agent's", "[threads]") {
  const BesideCowork profile;
  profile.run({"agent-card", "publish", "on", "--config", profile.config});
  Server server(profile, {"--config", profile.config});
  CHECK_THAT(request(server.port).body, says("Other") && !says("coworks-own"));
  profile.write(profile.config, "card.name = 'Other'");
  CHECK(eventually([&] { return request(server.port).status == 503; }));
  CHECK_THAT(server.finish(SIGTERM).errors, says("now describes another agent"));
}

TEST_CASE("a described agent's tools are unknown until the config says that it has none") {
  const TestProfile profile;
  profile.configure(other_agent);
  const Run unknown = profile.run({"agent-card"});
  CHECK(json(hints(unknown.json())["builtInTools"]) == "null");
  CHECK(each(hints(unknown.json())["gaps"], "section") == "builtInTools");
  CHECK_THAT(unknown.errors, says("[plugins.builtin-tools.risk]"));
  CHECK_THAT(profile.run({"agent-card", "--format", "text"}).out, says("cannot rule out") && says("tools of any kind"));

  profile.configure(concat(other_agent, "[plugins.builtin-tools.risk]"));
  const Json none = hints(profile.json({"agent-card", "--strict"}));
  CHECK(json(none["builtInTools"]) == "[]");
  CHECK_FALSE(none["gaps"].exists());
}

}  // namespace cowork::test
