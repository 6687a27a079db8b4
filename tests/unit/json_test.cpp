#include <bit>

#include "base/schema.hpp"
#include "base/toml.hpp"
#include "base/unicode.hpp"
#include "support/catch.hpp"

namespace cowork::test {

// A view of a temporary would dangle.
static_assert(std::is_convertible_v<Json &, JsonView> && !std::is_convertible_v<Json, JsonView>);
static_assert(!std::is_assignable_v<JsonView &, Json>);
static_assert(std::is_same_v<decltype(Json()["a"]), Json>);
static_assert(std::is_same_v<decltype(Json().at(0)), Json>);
template <typename Value>
concept HasText = requires { std::declval<Value>().text(); };
static_assert(HasText<Json &> && !HasText<Json>);

TEST_CASE("each control character is escaped and refused wherever it lies in a long string") {
  for (char control = 1; control < ' '; ++control) {
    for (size_t at = 0; at < 48; ++at) {
      std::string text(48, 'x');
      text[at] = control;
      REQUIRE(parse_json(compact_json(Json(text))).string() == text);
      REQUIRE_FALSE(try_parse_json('"' + text + '"').has_value());
    }
  }
}

TEST_CASE("the canonical form sorts by UTF-16 and escapes only what it must") {
  CHECK(json(R"({"\ufb33": 1, "\ud83d\ude00": 2, "b": "\u001f\n\/é", "B": [1E3]})") ==
        "{\"B\":[1000],\"b\":\"\\u001f\\n/é\",\"😀\":2,\"\ufb33\":1}");
}

TEST_CASE("numbers that RapidJSON alone misreads come back exact") {
  CHECK(json("[0e100, 0.30000000000000004, 3.0, 1e21, 1e-7, 0.000001, -0.0]") ==
        "[0,0.30000000000000004,3,1e+21,1e-7,0.000001,0]");
  CHECK(compact_json(parse_json("9223372036854775807")) == "9223372036854775807");
  CHECK_THROWS_WITH(parse_json("10e308"), says("out of range"));
  CHECK_THROWS_WITH(parse_json("0." + std::string(400, '0') + "1"), says("out of range"));
}

TEST_CASE("bad JSON is refused with its place and cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {std::string(100'000, '['), "nested deeper than the limit of 64"},
      {"{\"a\": 1,\n \"a\": 2}", "the key \"a\" twice"},
      {std::string("{}\0x", 4), "not UTF-8"},
      {"\n\"\xFF\"", "line 2 is not UTF-8"},
      {R"("\udc00")", "surrogate"},
      {"{\n  \"a\": 1,\n}", "line 3, column 1: a comma stands before"},
      {"{ // note\n}", "a comment is not allowed"},
      {"{'a': 1}", "straight double quotes"},
      {" ", "it is empty"},
      {"{\"a\": [1", "ends too early"},
  }));
  CHECK_THROWS_WITH(parse_json(text), says(message));
}

TEST_CASE("an object with too many members is refused") {
  Json wide = Json::object();
  for (size_t i = 0; i <= limits::json_members; ++i) wide.add(concat(i), 1);
  CHECK_THROWS_WITH(parse_json(compact_json(wide)), says("limit of 20000 members"));
}

TEST_CASE("a byte order mark is accepted and so are comments where asked for") {
  CHECK(json("\xEF\xBB\xBF{\"a\": 1}") == R"({"a":1})");
  CHECK(json(parse_json("{/* x */ \"a\": [1,], // y\n}", {JsonSyntax::with_comments})) == R"({"a":[1]})");
}

TEST_CASE("another program's JSON is read as JavaScript reads it") {
  const auto read = [](std::string_view text) { return compact_json(parse_json(text, {JsonSyntax::foreign})); };
  CHECK(read(R"([{"a": 1, "b": {"c": 1, "c": 2}, "a": [3], "d": 4}])") == R"([{"a":[3],"b":{"c":2},"d":4}])");
  CHECK(read(R"(["\ud83d", "\ude00\ud83d\ude00", "\\ud83d"])") == "[\"\uFFFD\",\"\uFFFD😀\",\"\\\\ud83d\"]");
}

TEST_CASE("unwanted members are checked but not kept") {
  const JsonReading reading{.wants = [](auto keys) { return keys.back() != "x"; }};
  CHECK(compact_json(parse_json(R"({"x": {"a": [{}]}, "b": [{"x": 1, "c": 2}], "x": [[]]})", reading)) ==
        R"({"b":[{"c":2}]})");
  CHECK_THROWS_WITH(parse_json(R"({"x": [1 2]})", reading), says("line 1"));
}

TEST_CASE("the RFC 8785 vectors pass") {
  if (!has_real_data()) return;
  const Path vectors = data_folder() / "a2a/jcs";
  for (const auto *name : {"arrays", "french", "structures", "unicode", "values", "weird"}) {
    CHECK(json(contents(vectors / "input" / concat(name, ".json"))) ==
          contents(vectors / "output" / concat(name, ".json")));
  }
  const std::string numbers = contents(vectors / "numbers.csv");
  for (const auto line : split(trim(numbers), '\n')) {
    CHECK(number_text(std::bit_cast<double>(std::stoull(std::string(line), nullptr, 16))) == trim(split(line, ',')[1]));
  }
}

TEST_CASE("TOML that would crash the library is refused") {
  CHECK_THROWS_WITH(parse_toml("a=[}"), says("line 1"));
  CHECK_THROWS_WITH(parse_toml("[="), says("line 1"));
  CHECK_THROWS_WITH(parse_toml(join(std::vector<std::string>(100'000, "a"), ".") + "=1"),
                    says("longer than the limit"));
  CHECK_THROWS_WITH(parse_toml(join(std::vector<std::string>(100, "a"), ".") + "=1"), says("nested deeper"));
}

TEST_CASE("a TOML error does not repeat a value that lacks its quotes") {
  const std::string value = GENERATE("CANARY", "tCANARY", "12CANARY", "\"a\" CANARY", "0xCANARY", "nCANARY");
  CHECK_THROWS_WITH(parse_toml("token = " + value), says("line 1") && !says("CAN"));
}

TEST_CASE("clipping collapses spaces and counts code points") {
  CHECK(clip("  a \u00a0\n b\ufeff ") == "a b");
  CHECK(clip("📄📄📄", 3) == "📄📄📄");
  CHECK(clip("📄📄📄📄", 3) == "📄📄…");
}

TEST_CASE("text cannot steer a terminal") {
  CHECK(printable("a\x1b[2J\xC2\x9B\xE2\x80\xAE\r\né") == R"(a\u001b[2J\u009b\u202e\u000d\u000aé)");
}

TEST_CASE("a schema reports every violation with its pointer and rule") {
  const Schema schema(
      std::string_view(R"({"required": ["a"], "additionalProperties": false, "definitions": {"n": {"type": "integer"}},
      "properties": {"a": {}, "list": {"items": {"$ref": "#/definitions/n"}}, "size": {"maximum": 3}}})"));
  std::vector<std::string> found;
  for (const Violation &violation :
       schema.violations(parse_json(R"({"list": [1, "x", null], "size": 4, "sise": 1})"))) {
    found.push_back(violation.pointer + ' ' + violation.rule);
  }
  CHECK(join(found, "; ") == "/a required; /list/1 type; /list/2 type; /size maximum; /sise additionalProperties");
  CHECK(schema.violations(parse_json(R"({"a": 1, "list": [2]})")).empty());
  CHECK_THROWS_WITH(Schema(std::string_view(R"({"items": {"$ref": "#/definitons/n"}})")), says("leads nowhere"));
}

}  // namespace cowork::test
