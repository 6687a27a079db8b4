#include <span>

#include "support/catch.hpp"
#include "support/mock_http.hpp"

namespace cowork::test {
namespace {

constexpr std::string_view minimal =
    R"({"name": "A", "description": "d", "version": "1", "capabilities": {}, "defaultInputModes": ["text/plain"],
  "defaultOutputModes": ["text/plain"], "skills": [], "securitySchemes": {"b": {"httpAuthSecurityScheme": {"scheme": "bearer"}}},
  "supportedInterfaces": [{"url": "https://a.example", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]})";

Run validate(std::string_view card) { return TestProfile().run({"agent-card", "validate", "-"}, card); }

}  // namespace

TEST_CASE("validate agrees with the labels of the public cards and names their faults") {
  if (!has_real_data()) return;
  const TestProfile profile;
  const std::string table = contents(data_folder() / "a2a/cards/SOURCES.tsv");
  const auto lines = split(trim(table), '\n');
  REQUIRE(lines.size() == 29);
  for (const auto line : std::span(lines).subspan(1)) {
    const auto row = split(line, '\t');
    CAPTURE(row[0]);
    const Run run = profile.run({"agent-card", "validate", data_folder() / "a2a/cards" / row[0], "--json"});
    CHECK(run.status == (row[5] == "valid-1.0" ? 0 : 1));
    const Json report = run.json();
    for (const auto word : split(row[6].substr(std::min(row[6].find("1.0: "), row[6].size())), ' ')) {
      if (word.starts_with('/')) CHECK(report["problems"].find("pointer", word).exists());
    }
  }
}

TEST_CASE("validate tells problems from notes and says what to change") {
  CHECK_THAT(validate(minimal).out, says("note: /skills is empty") && says("A valid A2A 1.0 card"));
  CHECK_THAT(validate("{}").out, says("8 problems") && says("problem: /defaultOutputModes is missing"));
  CHECK_THAT(validate(replace_all(minimal, "protocolBinding", "protocol_binding")).out,
             says("/supportedInterfaces/0/protocol_binding is in snake_case; write protocolBinding"));
  CHECK_THAT(validate(R"({"url": "https://a.example"})").out,
             says("A2A 0.3") && says("move it to supportedInterfaces[0].url"));
  CHECK(validate("{").status == 1);

  const std::string ours = compact_json(TestProfile().card());
  CHECK(validate(ours).status == 0);
  CHECK_THAT(validate(replace_all(ours, R"("class":"unknown")", R"("class":"cheap")")).out,
             says("problem: /capabilities/extensions/0/params/model/class must be one of"));
}

TEST_CASE("a base URL is tried at the new path and only after a 404 at the old") {
  const MockHttp mock([](const Heard &heard) {
    if (is_one_of(heard.target, {"/old/.well-known/agent.json", "/failing/.well-known/agent.json", "/card.json",
                                 "/failing-app/card"}))
      return Said{.body = std::string(minimal)};
    if (heard.target == "/loop.json") return Said{302, "", {{"Location", "loop.json"}}};
    if (heard.target == "/huge.json") return Said{.body = std::string(33 * limits::mib, ' ')};
    return heard.target.starts_with("/empty") ? Said{200, "{}"}
                                              : Said{heard.target.starts_with("/failing") ? 500 : 404};
  });
  const TestProfile profile;
  const auto show = [&](std::string_view path) { return profile.run({"agent-card", "show", mock.url(path)}); };
  const Run old = show("/old/");
  CHECK(mock.heard().front().target == "/old/.well-known/agent-card.json");
  CHECK_THAT(old.errors, says("/old/.well-known/agent.json is used"));
  CHECK_THAT(old.out, says("https://a.example (JSONRPC, A2A 1.0)") && says("Not stated"));
  CHECK(show("/card.json").status == 0);
  CHECK(show("/failing-app/card").status == 0);
  CHECK_THAT(show("/failing").errors, says("HTTP 500"));
  CHECK_THAT(show("/loop.json").errors, says("redirects more than"));
  CHECK_THAT(show("/huge.json").errors, says("larger than the limit"));
  CHECK_THAT(show("/empty").errors, says("it lacks name, description, supportedInterfaces, version, capabilities, "
                                         "defaultInputModes, defaultOutputModes, skills"));
}

TEST_CASE("the origin's card is taken for an address that takes tasks") {
  const MockHttp mock([](const Heard &heard) {
    return heard.target == "/.well-known/agent-card.json" ? Said{.body = std::string(minimal)}
                                                          : Said{heard.target == "/a2a" ? 405 : 404};
  });
  const Run run = TestProfile().run({"agent-card", "validate", mock.url("/a2a")});
  CHECK(run.status == 0);
  CHECK_THAT(run.errors, says("so /.well-known/agent-card.json is used"));
}

TEST_CASE("a card is read with CoWork's closing line or as JavaScript reads it but is verified strictly") {
  const TestProfile profile;
  const Path jwks = profile.write("jwks.json", profile.run({"agent-card", "keygen"}).out);
  const std::string card = profile.run({"agent-card"}).out;
  CHECK(profile.run({"agent-card", "diff", "-"}, card + "Not published. Run: cowork agent-card publish on\n").out ==
        "No changes.\n");
  CHECK(profile.run({"agent-card", "show", "-"}, card + card).status == 2);
  const std::string repeated = R"({"name": "\ud83d", )" + card.substr(1);
  const Run shown = profile.run({"agent-card", "show", "-"}, repeated);
  CHECK(shown.out.starts_with("CoWork OS"));
  CHECK_THAT(shown.errors, says("as JavaScript would"));
  CHECK(profile.run({"agent-card", "verify", "-", "--key", jwks}, repeated).status == 2);
}

TEST_CASE("CoWork's own card is a valid old card") {
  if (!has_real_data()) return;
  const Path data = data_folder() / "cowork";
  const TestProfile profile;
  profile.copy_in(data / "profile");
  const Run run =
      profile.run({"agent-card", "diff", data / "expected/card-served-bundled.json", "--cowork-dir", data / "install"});
  CHECK_THAT(run.out, says("tool memory_save: added") && !says("contradictory_hints") && !says("edit_file") &&
                          !says("sync_all") && !says("Digest") && !says("  model:"));
}

TEST_CASE("a card whose hints disagree is invalid and is shown at its worse") {
  const TestProfile profile;
  profile.copy_in(source_folder() / "examples/demo");
  const std::string card =
      replace_all(compact_json(profile.card()), R"("destructiveHint":true,"readOnly":false,"destructive":true)",
                  R"("destructiveHint":true,"readOnly":true,"destructive":false)");
  CHECK_THAT(validate(card).out, says("does not follow from its hints"));
  CHECK_THAT(profile.run({"agent-card", "show", "-"}, card).out, says("can reach the network)\n  delete_ticket"));
}

TEST_CASE("diff gates on any change or only on risk") {
  const TestProfile profile;
  const Path reviewed = profile.write("reviewed.json", profile.run({"agent-card"}).out);
  CHECK(profile.run({"agent-card", "diff", reviewed}).status == 0);
  profile.add_skill("new");
  CHECK(profile.run({"agent-card", "diff", reviewed}).status == 1);
  CHECK(profile.run({"agent-card", "diff", reviewed, "--fail-on", "risk"}).status == 0);
  profile.configure("plugins.builtin-tools.risk.read_file = 'destructive'");
  const Run run = profile.run({"agent-card", "diff", reviewed, "--fail-on", "risk"});
  CHECK(run.status == 1);
  CHECK(run.out.starts_with("RISK  built-in tool read_file: was read-only, now destructive\n      skill new: added\n"));
}

}  // namespace cowork::test
