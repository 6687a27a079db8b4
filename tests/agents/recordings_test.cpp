#include <set>

#include "agents/tool_filter.hpp"
#include "agents/workplace.hpp"

namespace cowork::test {
namespace {

std::set<std::string> set_of(const std::vector<std::string> &texts) { return {texts.begin(), texts.end()}; }

std::set<std::string> tools_as_the_model_sees_them(JsonView params, const std::string &agent) {
  std::set<std::string> names;
  for (const JsonView tool : params["builtInTools"].items()) names.insert(tool["name"].string());
  const auto *between = agent == "gemini-cli" ? "_" : "__";
  for (const JsonView connector : params["connectors"].items()) {
    for (const JsonView tool : connector["tools"].items())
      names.insert(concat("mcp", between, as_identifier(connector["id"].text()), between, tool["name"].text()));
  }
  return names;
}

}  // namespace

TEST_CASE("each card is what the real agent showed its model") {
  if (!has_real_data() || !available(is_present("/usr/bin/python3"), "Python")) return;
  const Path name =
      GENERATE(as<Path>(), "claude-code/bare", "claude-code/connectors", "claude-code/permissions",
               "claude-code/skills-plugins", "codex/bare", "codex/not-trusted", "codex/skills-plugins", "codex/trusted",
               "gemini-cli/bare", "gemini-cli/connectors-skills", "gemini-cli/not-trusted", "gemini-cli/policies");
  CAPTURE(name);
  Workplace place(name.parent_path());
  place.environment["PATH"] = "/usr/bin";
  place.copy_recording(data_folder() / "agents" / name);
  place.write(place.root / "stub-mcp.py", contents(data_folder() / "agents/stub-mcp.py"));
  std::filesystem::create_directory(place.root / "stub-starts");
  const Json expected = parse_json(contents(place.root / "expected.json"));
  Args refresh = {"connectors", "refresh"};
  for (const auto [id, state] : expected["connectors"].members()) {
    if (state.text() == "on") refresh.emplace_back(id);
  }
  CHECK(place.ask(refresh).status == 0);
  std::set<std::string> started;
  for (const auto &entry : std::filesystem::directory_iterator(place.root / "stub-starts"))
    started.insert(parse_json(contents(entry))["argv"].at(0).string());
  CHECK(started == set_of(expected["started"].strings()));

  const Json card = place.its_card();
  const Json params = hints(card);
  CHECK(tools_as_the_model_sees_them(params, place.agent) == set_of(expected["tools"].strings()));
  CHECK(params["connectors"].size() == refresh.size() - 2);
  CHECK(card["skills"].size() == expected["skills"].size());
  for (const std::string &id : expected["skills"].strings())
    CHECK(card["skills"].find("id", id)["tags"].lists("bundled") == expected["bundled_skills"].lists(id));
  for (const JsonView skill : card["skills"].items()) CHECK(expected["skills"].lists(skill["id"].text()));
  CHECK(params["model"]["model"].text() == expected["model_setting"].text_or(expected["model"].text()));
  const Json permissions = place.permissions();
  if (place.agent != "gemini-cli")
    CHECK(permissions["mode"].text() == expected["permission_mode"].text_or(expected["approval"].text()));
  const std::string_view sandbox = expected["sandbox"].text();
  CHECK(permissions["sandbox"]["writes"].string() == (sandbox == "read-only"         ? "none"
                                                      : sandbox == "workspace-write" ? "project"
                                                                                     : "anywhere"));
  CHECK(permissions["sandbox"]["network"].is_false() == (expected["network"].text() == "restricted"));

  const Run detailed = place.ask({"agent-card", "--details"});
  CHECK(place.run({"agent-card", "validate", "-"}, detailed.out).status == 0);
  CHECK_THAT(detailed.out + detailed.errors + place.our_files(), !says("CANARY"));
}

}  // namespace cowork::test
