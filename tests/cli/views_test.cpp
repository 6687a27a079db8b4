#include "base/unicode.hpp"
#include "support/catch.hpp"
#include "support/mock_http.hpp"

namespace cowork::test {
namespace {

constexpr std::string_view hostile =
    R"x({"name": "</title><script>alert(1)</script>", "description": "\u001b[2J<img src=x onerror=alert(2)>",
  "documentationUrl": "javascript:alert(3)", "skills": [{"name": "gpj.\u202eexe", "description": "\u009b31m\" onclick=\"alert(4)"},
    {"name": "Lines", "description": "one\r\ntwo, with `<b>code</b>`"}],
  "capabilities": {"extensions": [{"uri": "urn:cowork-os:agent-card:tool-hints:v1", "params": {"connectors": [{"name": "<iframe>\nModel  free", "tools": [
    {"name": "<img src=x>wipe_disk", "destructive": true}, {"name": "look", "readOnly": true},
    {"name": "a_very_long_name_that_would_push_a_narrow_page_sideways_if_it_could_not_break"}]}]}}]}})x";

std::string card_with(std::string_view params) {
  return concat(
      R"({"name": "A", "capabilities": {"extensions": [{"uri": "urn:cowork-os:agent-card:tool-hints:v1", "params": {)",
      params, "}}]}}");
}

std::string card_with_tool(std::string_view members) {
  return card_with(concat(R"("connectors": [], "builtInTools": [{"name": "t", "costClass": "local", )", members, "}]"));
}

/// As one line, so that a test does not depend on where it wraps.
std::string shown(std::string_view card) {
  return clip(TestProfile().run({"agent-card", "show", "-", "--all"}, card).out, 100'000);
}

/// A card's page in Chromium.
class Browser {
 public:
  static bool is_there() { return has_peers() && available(chromium().has_value(), "Chromium"); }

  explicit Browser(std::string_view card)
      : server_([html = profile_.run({"agent-card", "show", "-", "--format", "html"}, card).out](const Heard &) {
          return Said{200, html, {{"Content-Type", "text/html"}}};
        }) {}

  /// What is seen after each step.
  [[nodiscard]] Json use(const Args &steps, const std::string &options = "{}") const {
    Args args = {peers_folder() / "browse.mjs", chromium().value_or(""), server_.url("/"), options};
    args.insert(args.end(), steps.begin(), steps.end());
    const Json seen = profile_.run_other(tool("node"), args).json();
    CHECK(json(seen["requests"]) + json(seen["complaints"]) == "[][]");
    return seen["steps"];
  }

 private:
  static std::optional<Path> chromium() { return find_program("chromium", environment_variable("PATH")); }

  TestProfile profile_;
  MockHttp server_;
};

std::string coworks_card() {
  const TestProfile profile;
  profile.add_skill("notes");
  return profile.run({"agent-card"}).out;
}

}  // namespace

TEST_CASE("a tool is grouped by the worse of its hints and its effects") {
  const auto [members, group] = GENERATE(table<std::string, std::string>({
      {R"("readOnly": true, "effects": ["reads", "deletes"])", "Can delete or run anything t"},
      {R"("destructive": true, "effects": ["reads"])", "Can delete or run anything t"},
      {R"("effects": ["executes"], "network": false)", "Can delete or run anything (* can reach the network) t*"},
      {R"("readOnly": true, "effects": ["spends"])", "Acts outside or spends t"},
      {R"("readOnly": false, "effects": ["reads"])", "Changes things t [reads]"},
      {R"("readOnly": false, "destructive": null)", "Changes things t It may destroy data."},
      {R"("readOnly": null, "effects": ["reads"])", "Only reads t"},
      {R"("readOnly": true, "effects": ["from-a-later-version"])", "Not stated t"},
      {R"("effects": ["deletes", "from-a-later-version"])", "Can delete or run anything t"},
      {R"("readOnly": null, "effects": null)", "Not stated t"},
  }));
  CAPTURE(members);
  CHECK_THAT(shown(card_with_tool(members)), says(group));
}

TEST_CASE("the verdict is calm only when nothing is unknown") {
  const std::string calm = "no tool of its own or of a connector can delete";
  const std::string card = card_with_tool(R"("readOnly": true)");
  CHECK_THAT(shown(card), says(calm));
  const auto [from, to, doubt] = GENERATE(table<std::string, std::string, std::string>({
      {"true", "false", "1 tool changes things and may destroy data"},
      {"}}]}}", R"(}}, {"uri": "urn:cowork-os:agent-card:tool-hints:v1"}]}})", "the tools in a second list"},
      {"true", "null", "1 tool does not say what it does"},
      {"[], ", "null, ", "the tools of all connectors"},
      {"[], ", R"([{"name": "db", "toolsSource": "none", "tools": []}], )", "the tools of connector db"},
      {"[], ", R"([], "gaps": [{"section": "connectors", "subject": "broken", "reason": "r"}], )",
       "the tools of connector broken"},
      {"[], ", R"([], "gaps": [{"section": null, "reason": "r"}], )", "whatever is behind the gaps below"},
  }));
  CHECK_THAT(shown(replace_all(card, from, to)), says("cannot rule out") && says(doubt) && !says(calm));
}

TEST_CASE("the text of a real profile fits 80 lines and names each tool of the worst group") {
  if (!has_real_data()) return;
  const TestProfile profile;
  profile.copy_in(data_folder() / "cowork/profile");
  const Args args = {"agent-card", "--cowork-dir", data_folder() / "cowork/install"};
  const auto text = [&](const Args &more) {
    Args all = args;
    all.insert(all.end(), more.begin(), more.end());
    return profile.run(all).out;
  };
  const std::string brief = text({"--format", "text"});
  const std::string whole = text({"--format", "text", "--all"});
  CHECK(std::ranges::count(brief, '\n') <= 80);
  CHECK_THAT(brief, says("the tools of connector Never Connected") && says("listed 2026-10-01 (") && !says("+ ") &&
                        !says(" grep"));
  for (const Json tools = hints(profile.json(args))["builtInTools"]; const JsonView tool : tools.items()) {
    const std::string name = "\n  " + tool["name"].string();
    CHECK_THAT(whole, says(name));
    if (tool["effects"].lists("deletes") || tool["effects"].lists("executes"))
      CHECK_THAT(brief, says(name) && says(tool["description"].string().substr(0, 60)));
  }
}

TEST_CASE("text has colour only on a terminal that wants it") {
  TestProfile profile;
  const auto on_a_terminal = [&] {
    return profile.shell("script -qec 'cowork-host agent-card --format text' /dev/null").out;
  };
  CHECK_THAT(profile.run({"agent-card", "--format", "text"}).out, !says("\x1b"));
  CHECK_THAT(on_a_terminal(), says("\x1b[1;31m"));
  profile.environment["NO_COLOR"] = "1";
  CHECK_THAT(on_a_terminal(), says("can delete data") && !says("\x1b"));
}

TEST_CASE("the views give ages and extensions' values and tell namesakes apart") {
  const std::string card =
      replace_all(card_with(concat(R"("builtInTools": [{"name": ")", std::string(900, 'x'), R"("}],
        "model": {"class": "metered", "inputPer1M": 1, "outputPer1M": 2, "pricesAsOf": "2020-01-01"},
        "connectors": [{"id": "db", "name": "db", "toolsSource": "cached", "listedAt": "2021-02-03", "tools": []},
                       {"id": "db-2", "name": "db", "toolsSource": "cached", "tools": []}])")),
                  "}}]}}", R"(}}, {"uri": "urn:x", "params": {"cpu": {"cores": 8}, "tags": ["a", "b"]}}]}})");
  CHECK_THAT(shown(card), says("as of 2020-01-01 (") && says("db: 0 tools, listed 2021-02-03 (") &&
                              says(" days ago)") && says("db (db-2): 0 tools, from a stored list of unknown age") &&
                              says("urn:x cpu.cores: 8 tags: a, b") && !says(std::string(121, 'x')));
}

TEST_CASE("any card shows how to reach the agent and how to sign in") {
  CHECK_THAT(
      shown(R"({"name": "A", "skills": [], "protocolVersion": "0.3.0", "url": "https://a", "preferredTransport": "GRPC",
    "additionalInterfaces": [{"url": "https://a", "transport": "GRPC"}, {"url": "https://b", "transport": "HTTP+JSON"}],
    "securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}, "tls": {"type": "mutualTLS"},
      "o": {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "https://t", "scopes": {"read": "", "write": ""}}}}},
    "security": [{"key": [], "tls": []}, {"o": ["read"]}]})"),
      says("Takes tasks https://a (GRPC, A2A 0.3.0) https://b (HTTP+JSON, A2A 0.3.0) Sign-in") &&
          says("key: API key in the header X-Key") && says("token from https://t, scopes read, write") &&
          says("Needs one of: key and tls together; or o (scopes read)"));
  CHECK_THAT(
      shown(
          R"({"name": "A", "skills": [], "supportedInterfaces": [{"url": "https://a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"},
    {"url": "https://a", "protocolBinding": "GRPC", "protocolVersion": "1.0"}],
    "securitySchemes": {"id": {"openIdConnectSecurityScheme": {"openIdConnectUrl": "https://id"}}},
    "securityRequirements": [{"schemes": {"id": {"list": ["email"]}}}]})"),
      says("https://a (JSONRPC, A2A 1.0; GRPC, A2A 1.0)") &&
          says("id: OpenID Connect at https://id Needs id (scopes email)"));
  CHECK_THAT(shown(R"({"name": "A", "skills": []})"),
             says("Sign-in none stated") && says("any of them may destroy data"));
}

TEST_CASE("card text stays text in a terminal") {
  const std::string text = TestProfile().run({"agent-card", "show", "-"}, hostile).out;
  CHECK(text.find("1 of its 3 known tools can delete") < text.find("wipe_disk"));
  CHECK_THAT(text, says("wipe_disk") && says("one two") && !says("\x1b") && !says("\xC2\x9B") &&
                       !says("\xE2\x80\xAE") && !says("\nModel  free"));
}

TEST_CASE("card text stays text on the page") {
  if (!Browser::is_there()) return;
  const Browser browser(hostile);
  const Json light = browser.use({"look"}).at(0);
  CHECK(light["active"].integer() == 0);
  CHECK_THAT(light["text"].string(), says("<script>alert(1)</script>") && says("gpj.\\u202eexe") && says("one two"));
  CHECK_THAT(light["names"].string(), says("<img src=x>wipe_disk"));
  CHECK(light["code"].string() == "<b>code</b>");
  const Json phone =
      browser.use({"look"}, R"({"viewport": {"width": 360, "height": 800}, "colorScheme": "dark"})").at(0);
  CHECK(phone["overflow"].integer() == 0);
  CHECK(phone["background"].string() != light["background"].string());
}

TEST_CASE("the page's search finds words and keeps the counts true") {
  if (!Browser::is_there()) return;
  const Json seen = Browser(coworks_card())
                        .use({"look", "press:/", "type:delete file", "back", "press:Escape", "press:/", "type:kill",
                              "type: nothing", "click:#clear", "type:NOTES"});
  CHECK(seen.at(1)["search"].string().empty());
  CHECK_THAT(seen.at(2)["names"].string(), says("delete_file") && !says("run_command"));
  const auto found = std::ranges::count(seen.at(2)["names"].text(), '|') + 1;
  CHECK(seen.at(2)["headings"].text().starts_with(concat("Can delete or run anything|", found, " of ")));
  CHECK(seen.at(2)["choices"].string() == concat(found, '|', found, "|0|0|0|0"));
  CHECK(seen.at(3)["names"].string() == seen.at(seen.at(3)["search"].text().empty() ? 0 : 2)["names"].string());
  CHECK(seen.at(4)["names"].string() == seen.at(0)["names"].string());
  CHECK_THAT(seen.at(6)["headings"].string(), !says("Skills"));
  CHECK(seen.at(7)["headings"].string().empty());
  CHECK_THAT(seen.at(7)["text"].string(), says("Nothing matches"));
  CHECK(seen.at(8)["headings"].string() == seen.at(0)["headings"].string());
  CHECK_THAT(seen.at(9)["names"].string(), says("notes"));
}

TEST_CASE("the page's filters work by mouse and by keyboard and without a script") {
  if (!Browser::is_there()) return;
  const Browser browser(coworks_card());
  const Json seen = browser.use({"click:.legend .reads", "click:#network", "click:#only-destroys", "press:ArrowRight",
                                 "click:#outside li:last-child", "print"});
  CHECK_THAT(seen.at(0)["names"].string(), says("|grep|") && !says("delete_file"));
  CHECK_THAT(seen.at(1)["headings"].string(), says("Only reads|") && says(" of ") && !says("Changes"));
  CHECK_THAT(seen.at(1)["names"].string(), !says("|grep|"));
  CHECK_THAT(seen.at(2)["names"].string(), says("run_command") && !says("delete_file"));
  CHECK(seen.at(3)["headings"].text().starts_with("Acts outside or spends|"));
  CHECK(seen.at(4)["controlsTop"].number() == 0);
  CHECK(seen.at(5)["controlsTop"].is_null());

  const Json plain = browser.use({"look", "click:#only-reads", "click:#reads summary"},
                                 R"({"javaScriptEnabled": false, "viewport": {"width": 390, "height": 800}})");
  CHECK(plain.at(0)["height"].integer() < 6000);
  CHECK(plain.at(0)["search"].is_null());
  CHECK_THAT(plain.at(2)["names"].string(), says("|grep|") && !says("delete_file"));
}

}  // namespace cowork::test
