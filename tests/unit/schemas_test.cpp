#include "card/schemas.hpp"

#include "plugins/library.hpp"
#include "support/catch.hpp"

namespace cowork::test {
namespace {

Json example_of(const Schema &schema, JsonView node);

Json example_object(const Schema &schema, JsonView node) {
  Json object = Json::object();
  for (const auto [key, field] : node["properties"].members()) {
    if (!node["oneOf"].exists() || object.size() == 0) object.add(key, example_of(schema, field));
  }
  if (node["additionalProperties"].is_object()) object.add("any", example_of(schema, node["additionalProperties"]));
  return object;
}

Json example_of(const Schema &schema, JsonView node) {
  node = schema.resolve(node);
  const auto type = node["type"].is_array() ? node["type"].at(0).text() : node["type"].text();
  if (node["enum"].exists()) return node["enum"].at(0);
  if (type == "object") return example_object(schema, node);
  if (type == "array") return node["items"].exists() ? Json::array({example_of(schema, node["items"])}) : Json::array();
  if (type == "string") return std::string(static_cast<size_t>(node["minLength"].integer().value_or(1)), 'x');
  return type == "boolean" ? Json(true) : Json(1);
}

/// Values that each break one rule, at any depth.
std::vector<Json> spoilt(const Schema &schema, JsonView node) {
  node = schema.resolve(node);
  std::vector<Json> values;
  if (node["type"].exists() || node["enum"].exists())
    values.emplace_back(is_one_of(node["type"].text(), {"number"}) ? Json("x") : Json(0.5));
  if (node["minLength"].exists()) values.emplace_back("");
  if (node["minItems"].exists()) values.push_back(Json::array());
  if (node["oneOf"].exists()) values.push_back(Json::object());
  if (const auto most = node["maxLength"].integer())
    values.emplace_back(std::string(static_cast<size_t>(*most) + 1, 'x'));
  if (const auto least = node["minimum"].integer()) values.emplace_back(*least - 1);
  const auto with = [&](std::string_view key, Json value) {
    values.push_back(node["oneOf"].exists() ? Json::object() : example_of(schema, node));
    values.back().set(key, std::move(value));
  };
  for (const std::string &key : node["required"].strings()) values.emplace_back(example_of(schema, node)).take(key);
  if (node["additionalProperties"].is_false()) with("unknown", 1);
  for (const auto [key, field] : node["properties"].members()) {
    for (Json &value : spoilt(schema, field)) with(key, std::move(value));
  }
  for (Json &value :
       node["additionalProperties"].is_object() ? spoilt(schema, node["additionalProperties"]) : std::vector<Json>())
    with("any", std::move(value));
  for (const Json &value : node["items"].exists() ? spoilt(schema, node["items"]) : std::vector<Json>())
    values.push_back(Json::array({value}));
  return values;
}

Schema schema_in(const Path &file) { return Schema(parse_json(contents(source_folder() / file))); }

}  // namespace

// RapidJSON accepts anything where it does not understand a schema, so each rule must be seen to refuse.
TEST_CASE("each rule of each schema refuses a value") {
  const std::string file = GENERATE("card/schemas/card", "card/schemas/skills", "card/schemas/built-in-tools",
                                    "card/schemas/connectors", "card/schemas/model", "card/schemas/extension",
                                    "card/schemas/tool-hints", "setup/config", "plugins/describe");
  const Schema schema = schema_in("core/" + file + ".schema.json");
  CHECK(violations_text(schema.violations(example_of(schema, schema.root()))).empty());
  for (const Json &value : spoilt(schema, schema.root())) {
    CAPTURE(file, compact_json(value));
    CHECK_FALSE(schema.violations(value).empty());
  }
}

TEST_CASE("a metered model must have its prices") {
  CHECK_THAT(violations_text(section_schema("model").violations(parse_json(R"({"class": "metered"})"))),
             says("inputPer1M"));
}

TEST_CASE("the bundled plugins describe themselves as the schema says") {
  const Schema schema = schema_in("core/plugins/describe.schema.json");
  for (const auto *id : {"builtin-tools", "estimator", "mcp", "model-pricing", "skills"}) {
    const Reply reply =
        call_plugin(load_plugin(build_folder() / concat("lib/cowork-host/plugins/", id, ".so")), "describe", "{}", {});
    CHECK(violations_text(schema.violations(parse_json(reply.text.value_or("")))).empty());
  }
}

}  // namespace cowork::test
