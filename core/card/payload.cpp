#include "card/payload.hpp"

#include "base/json_write.hpp"
#include "card/schemas.hpp"

namespace cowork {
namespace {

bool is_empty(JsonView value) {
  return value.is_null() || (value.is_string() && value.text().empty()) ||
         ((value.is_array() || value.is_object()) && value.size() == 0);
}

/// Follows the card and its schema together.
class Reducer {
 public:
  Reducer(PayloadForm form, std::vector<Uncovered> *uncovered) : form_(form), uncovered_(uncovered) {}

  /// `node` is absent inside free-form data.
  Json reduce(JsonView value, JsonView node, const std::string &pointer) {
    if (!node.exists() && form_ != PayloadForm::sdk) return value;
    node = card_schema().resolve(node);
    if (value.is_array()) {
      Json items = Json::array();
      for (size_t i = 0; i < value.size(); ++i) {
        const std::string below = uncovered_ != nullptr ? concat(pointer, '/', i) : "";
        if (Json item = reduce(value.at(i), node["items"], below); keeps(item, below)) items.push(std::move(item));
      }
      return items;
    }
    if (!value.is_object()) return value;
    Json object = Json::object();
    for (const JsonMember member : value.members()) {
      if (&node.raw() == &card_schema().root().raw() && member.key == "signatures") continue;
      reduce_member(value, member, node, uncovered_ != nullptr ? json_pointer(pointer, member.key) : "", object);
    }
    return object;
  }

 private:
  void reduce_member(JsonView parent, const JsonMember &member, JsonView node, const std::string &pointer, Json &into) {
    const JsonView fields = node["properties"];
    std::string key(member.key);
    if (form_ == PayloadForm::sdk && fields.exists() && !fields[key].exists()) {
      key = camel_case(key);
      if (!fields[key].exists() || parent[key].exists() || into[key].exists() || key == "signatures") {
        note(pointer, !is_empty(member.value));
        return;
      }
    }
    const JsonView field = fields[key];
    if (form_ != PayloadForm::raw && field.exists() && is_default(member.value, field) &&
        !node["required"].lists(key)) {
      note(pointer, false);
      return;
    }
    Json reduced = reduce(member.value, field.exists() ? field : node["additionalProperties"], pointer);
    if (keeps(reduced, pointer)) into.add(key, std::move(reduced));
  }

  static bool is_default(JsonView value, JsonView field) {
    if (field["keptWhenDefault"].is_true() || value.is_null()) return false;
    // An empty map is a default, and an empty message is not.
    return value.is_false() || (is_empty(value) && (!value.is_object() || field["additionalProperties"].exists()));
  }

  bool keeps(JsonView reduced, const std::string &pointer) {
    if (form_ != PayloadForm::sdk || !is_empty(reduced)) return true;
    note(pointer, false);
    return false;
  }

  void note(const std::string &pointer, bool has_content) {
    if (uncovered_ != nullptr) uncovered_->push_back({pointer, has_content});
  }

  PayloadForm form_;
  std::vector<Uncovered> *uncovered_;
};

}  // namespace

std::string_view form_name(PayloadForm form) {
  if (form == PayloadForm::sdk) return "sdk";
  return form == PayloadForm::spec ? "spec" : "raw";
}

std::string signing_payload(const JsonView &card, PayloadForm form, std::vector<Uncovered> *uncovered) {
  return canonical_json(Reducer(form, uncovered).reduce(card, card_schema().root(), ""));
}

}  // namespace cowork
