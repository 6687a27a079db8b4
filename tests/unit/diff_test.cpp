#include "card/diff.hpp"

#include "support/catch.hpp"

namespace cowork::test {
namespace {

constexpr std::string_view reviewed = R"({"name": "A", "signatures": [1],
  "supportedInterfaces": [{"url": "https://a", "protocolVersion": "1.0"}],
  "securitySchemes": {"key": {"httpAuthSecurityScheme": {"scheme": "bearer"}}}, "securityRequirements": [{"schemes": {"key": {}}}],
  "skills": [{"id": "s1", "tags": ["x", "y"]}, {"id": "s2"}],
  "capabilities": {"extensions": [{"uri": "urn:cowork-os:agent-card:tool-hints:v1", "params": {
    "builtInTools": [{"name": "look", "readOnly": true, "destructive": false}, {"name": "add", "readOnly": false, "destructive": false}],
    "connectors": [{"id": "c", "name": "C", "toolsSource": "cached", "definitionsDigest": "d1", "tools": []}],
    "model": {"class": "metered", "inputPer1M": 3, "pricesAsOf": "2026-01-01"}}}]}})";

std::string verdict(std::string_view before, std::string_view after) {
  const auto changes = diff_cards(parse_json(before), parse_json(after));
  if (changes.empty()) return "same";
  return changes.front().raises_risk ? "risk" : "change";
}

}  // namespace

TEST_CASE("a diff tells risks from changes and from noise") {
  const auto [from, to, expected] = GENERATE(table<std::string, std::string, std::string>({
      {R"("connectors": [)", R"("connectors": [{"id": "new", "tools": []}, )", "risk"},
      {R"("tools": [])", R"("tools": [{"name": "t", "readOnly": null}])", "risk"},
      {R"("tools": [])", R"("tools": [{"name": "t", "readOnly": true}])", "change"},
      {R"("builtInTools": [)", R"("builtInTools": [{"name": "look", "destructive": true}, )", "risk"},
      {R"("readOnly": true)", R"("readOnly": false)", "risk"},
      {R"(false, "destructive": false)", R"(false, "destructive": true)", "risk"},
      {R"(false, "destructive": false)", R"(false, "destructive": null)", "risk"},
      {R"("readOnly": false)", R"("readOnly": true)", "change"},
      {"d1", "d2", "risk"},
      {R"("}}}]}})", R"("}}}, {"uri": "urn:cowork-os:agent-card:tool-hints:v1"}]}})", "risk"},
      {R"("model")", R"("gaps": [{"section": "skills", "reason": "r"}], "model")", "risk"},
      {R"("connectors")", R"("connectors": null, "other")", "risk"},
      {"tool-hints:v1", "tool-hints:v9", "risk"},
      {"cached", "none", "risk"},
      {"\"inputPer1M\": 3", "\"inputPer1M\": 4", "risk"},
      {"\"inputPer1M\": 3", "\"inputPer1M\": 2", "change"},
      {"metered", "unknown", "risk"},
      {"metered", "local", "change"},
      {"https://a", "https://b", "risk"},
      {R"(, "protocolVersion": "1.0")", "", "risk"},
      {"httpAuthSecurityScheme", "apiKeySecurityScheme", "risk"},
      {R"("securitySchemes": {"key")", R"("securitySchemes": {"renamed")", "risk"},
      {R"([{"schemes": {"key": {}}}])", "[]", "risk"},
      {"s2", "s3", "change"},
      {R"({"id": "s1", "tags": ["x", "y"]}, {"id": "s2"})", R"({"id": "s2"}, {"tags": ["y", "x"], "id": "s1"})",
       "same"},
      {"cached", "live", "same"},
      {R"("cached")", R"("cached", "listedAt": "2026-01-01")", "same"},
      {R"("builtInTools": [)", R"("builtInTools": [{"name": "t", "readOnly": true, "effects": ["sends"]}, )", "risk"},
      {"2026-01-01", "2026-06-01", "same"},
      {"[1]", "[2]", "same"},
  }));
  CAPTURE(from, to);
  REQUIRE(contains(reviewed, from));
  CHECK(verdict(reviewed, replace_all(reviewed, from, to)) == expected);
}

TEST_CASE("a gained effect or network reach is a risk and a member that the old card lacks is no change") {
  const auto [before, after, expected] = GENERATE(table<std::string, std::string, std::string>({
      {R"("effects": ["reads"],)", R"("effects": ["reads", "sends"],)", "risk"},
      {R"("effects": ["reads"],)", R"("effects": null,)", "risk"},
      {R"("effects": ["reads"],)", "", "risk"},
      {R"("effects": ["reads", "sends"],)", R"("effects": ["reads"],)", "change"},
      {R"("effects": ["reads", "sends"],)", R"("effects": ["sends", "reads"],)", "same"},
      {R"("network": false,)", R"("network": true,)", "risk"},
      {R"("effects": ["reads"],)", R"("effects": "reads",)", "risk"},
      {R"("effects": ["executes"],)", R"("effects": ["reads"],)", "change"},
      {R"("network": false,)", R"("network": "yes",)", "risk"},
      {R"("network": true,)", R"("network": false,)", "change"},
      {R"("description": "a",)", R"("description": "b",)", "change"},
      {"", R"("effects": ["deletes"], "network": true, "description": "a",)", "same"},
  }));
  CAPTURE(before, after);
  const auto with = [](const std::string &members) {
    return replace_all(reviewed, R"("name": "add",)", R"("name": "add",)" + members);
  };
  CHECK(verdict(with(before), with(after)) == expected);
}

TEST_CASE("a gap is a risk only when it widens") {
  const auto with_gap = [](int count, std::string_view subject = "a") {
    return replace_all(
        reviewed, R"("model")",
        concat(R"("gaps": [{"reason": "Skipped.", "subject": ")", subject, R"(", "count": )", count, R"(}], "model")"));
  };
  CHECK(verdict(with_gap(2), with_gap(2)) == "same");
  CHECK(verdict(with_gap(2), with_gap(1)) == "change");
  CHECK(verdict(with_gap(2), with_gap(10)) == "risk");
  CHECK(verdict(with_gap(2), with_gap(2, "b")) == "risk");
}

TEST_CASE("another preferred interface is a risk and an empty list is an absent one") {
  CHECK(verdict(R"({"supportedInterfaces": [{"url": "a"}, {"url": "b"}]})",
                R"({"supportedInterfaces": [{"url": "b"}, {"url": "a"}]})") == "risk");
  CHECK(verdict(R"({"skills": [{"id": "a"}]})",
                R"({"securityRequirements": [], "skills": [{"id": "a", "examples": []}]})") == "same");
}

TEST_CASE("a model that stops being local is a risk") {
  CHECK(verdict(replace_all(reviewed, "metered", "local"), reviewed) == "risk");
}

TEST_CASE("members that CoWork's own card never had are not changes") {
  const std::string ours = replace_all(
      replace_all(
          reviewed, R"("tools": [])",
          R"("tools": [{"name": "t", "readOnlyHint": null, "destructiveHint": false, "readOnly": null, "destructive": false}])"),
      R"("class")", R"("provider": "p", "class")");
  const std::string theirs = replace_all(reviewed, R"("toolsSource": "cached", "definitionsDigest": "d1", "tools": [])",
                                         R"("tools": [{"name": "t", "readOnly": false, "destructive": false}])");
  CHECK(verdict(theirs, ours) == "same");

  const std::string fuller =
      replace_all(replace_all(ours, R"("model")", R"("gaps": [{"reason": "r"}], "model")"), R"("builtInTools": [)",
                  R"("builtInTools": [{"name": "unrated", "readOnly": null}, )");
  const auto named_cowork = [](std::string_view card) { return replace_all(card, R"("A")", R"("CoWork OS")"); };
  CHECK(verdict(named_cowork(theirs), named_cowork(fuller)) == "same");
  CHECK(verdict(theirs, fuller) == "risk");
}

}  // namespace cowork::test
