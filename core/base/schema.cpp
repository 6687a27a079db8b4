#include "base/schema.hpp"

#include <rapidjson/pointer.h>
#include <rapidjson/schema.h>

#include <map>

#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork {
namespace {

std::string choices_text(JsonView choices) {
  std::vector<std::string> texts;
  for (const JsonView choice : choices.items()) texts.push_back(compact_json(choice));
  return join(texts, ", ");
}

std::string type_text(JsonView type) {
  std::vector<std::string> names = type.is_array() ? type.strings() : std::vector{type.string()};
  for (std::string &name : names) {
    if (name == "boolean") {
      name = "true or false";
    } else if (name != "null") {
      name.insert(0, is_one_of(name, {"array", "object", "integer"}) ? "an " : "a ");
    }
  }
  return join(names, " or ");
}

std::string problem_text(std::string_view rule, JsonView setting, JsonView node) {
  const std::string shown = clip(compact_json(setting), 80);
  if (rule == "type") return "must be " + type_text(setting);
  if (rule == "enum") return "must be one of " + choices_text(setting);
  if (rule == "minimum") return "must be at least " + shown;
  if (rule == "maximum") return "must be at most " + shown;
  if (rule == "maxLength") return concat("must have at most ", shown, " characters");
  if (rule == "maxItems") return concat("must have at most ", shown, " items");
  if (is_one_of(rule, {"minLength", "minItems"}) && shown == "1") return "must not be empty";
  if (node["title"].is_string()) return concat("must be ", node["title"].text());
  return concat("must satisfy ", rule, ' ', shown);
}

}  // namespace

class Schema::Compiled {
 public:
  explicit Compiled(Json definition) : definition_(std::move(definition)), document_(definition_.raw()) {}
  [[nodiscard]] bool accepts(JsonView value) const {
    rapidjson::GenericSchemaValidator<Document> validator(document_);
    return value.raw().Accept(validator);
  }

 private:
  using Document = rapidjson::GenericSchemaDocument<RawJson>;
  Json definition_;
  Document document_;
};

/// RapidJSON stops at the first fault and says little about it. This follows the schema down to
/// each value, and there lets RapidJSON judge one rule at a time.
class Schema::Explainer {
 public:
  explicit Explainer(const Schema &schema) : schema_(schema) {}
  std::vector<Violation> found;

  void visit(JsonView node, JsonView value, const std::string &pointer) {
    node = schema_.resolve(node);
    for (const auto [rule, setting] : node.members()) {
      const bool followed = is_one_of(rule, {"properties", "additionalProperties", "required", "definitions"}) ||
                            (rule == "items" && setting.is_object());
      if (followed || holds(node, rule, value)) continue;
      add(pointer, rule, Problem(problem_text(rule, setting, node)), value);
      if (rule == "type") return;
    }
    for (size_t i = 0; value.is_array() && node["items"].is_object() && i < value.size(); ++i) {
      visit(node["items"], value.at(i), concat(pointer, '/', i));
    }
    if (value.is_object()) visit_members(node, value, pointer);
  }

 private:
  void visit_members(JsonView node, JsonView object, const std::string &pointer) {
    for (const JsonView name : node["required"].items()) {
      if (!object[name.text()].exists()) add(json_pointer(pointer, name.text()), "required", Problem("is missing"), {});
    }
    const JsonView others = node["patternProperties"].exists() ? JsonView() : node["additionalProperties"];
    for (const auto [key, value] : object.members()) {
      const JsonView named = node["properties"][key];
      if (named.exists() || others.is_object()) {
        visit(named.exists() ? named : others, value, json_pointer(pointer, key));
      } else if (others.is_false()) {
        add(json_pointer(pointer, key), "additionalProperties", unknown_key(node, key), value);
      }
    }
  }

  static Problem unknown_key(JsonView node, std::string_view key) {
    std::vector<std::string> names;
    for (const JsonMember known : node["properties"].members()) names.emplace_back(known.key);
    return Problem("is not a known key",
                   Remedy(suggestion(key, names, names.empty() ? "remove it" : "use " + join(names, ", "))));
  }

  bool holds(JsonView node, std::string_view rule, JsonView value) {
    auto &alone = single_rules_[&node[rule].raw()];
    if (!alone) {
      Json definition = Json::object({{rule, node[rule]}});
      if (node[rule].size() > 0) definition.set("definitions", schema_.root()["definitions"]);
      if (rule == "minimum") definition.set("exclusiveMinimum", node["exclusiveMinimum"].is_true());
      if (rule == "maximum") definition.set("exclusiveMaximum", node["exclusiveMaximum"].is_true());
      alone = std::make_unique<Compiled>(std::move(definition));
    }
    return alone->accepts(value);
  }

  void add(std::string pointer, std::string_view rule, Problem problem, JsonView value) {
    found.push_back({std::move(pointer), std::string(rule), std::move(problem),
                     value.exists() ? clip(compact_json(value), 60) : ""});
  }

  const Schema &schema_;
  std::map<const RawJson *, std::unique_ptr<Compiled>> single_rules_;
};

Schema::Schema(Json definition) : definition_(std::move(definition)) {
  check_references(definition_);
  compiled_ = std::make_unique<Compiled>(definition_);
}

Schema::Schema(std::string_view json_text) : Schema(parse_json(json_text)) {}
Schema::~Schema() = default;

void Schema::check_references(JsonView node) const {
  if (!resolve(node).exists()) throw Error("the schema's $ref ", node["$ref"].text(), " leads nowhere");
  for (const JsonView item : node.items()) check_references(item);
  for (const JsonMember member : node.members()) check_references(member.value);
}

JsonView Schema::resolve(JsonView node) const {
  const JsonView reference = node["$ref"];
  if (!reference.is_string()) return node;
  const rapidjson::GenericPointer<RawJson> pointer(reference.text().data(), reference.text().size());
  const RawJson *target = pointer.IsValid() ? pointer.Get(definition_.raw()) : nullptr;
  return target != nullptr ? JsonView(*target) : JsonView();
}

std::vector<Violation> Schema::violations(const JsonView &value, const std::string &pointer) const {
  if (compiled_->accepts(value)) return {};
  Explainer explainer(*this);
  explainer.visit(definition_, value, pointer);
  if (explainer.found.empty()) return {{pointer, "schema", Problem("does not match the schema"), ""}};
  return std::move(explainer.found);
}

std::string Violation::text() const {
  return concat(pointer.empty() ? "(root)" : pointer, ' ', problem.text(), " (rule: ", rule,
                value.empty() ? "" : ", value: ", value, ')');
}

std::string violations_text(const std::vector<Violation> &violations) {
  constexpr size_t most = 20;
  std::string text;
  for (size_t i = 0; i < std::min(most, violations.size()); ++i) text += "\n  " + printable(violations[i].text());
  return violations.size() > most ? concat(text, "\n  and ", violations.size() - most, " more") : text;
}

}  // namespace cowork
