#include "card/validate.hpp"

#include <map>
#include <unordered_set>

#include "agents/tool_risk.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"
#include "card/schemas.hpp"

namespace cowork {
namespace {

/// What became of each top-level member of a 0.3 card.
std::string_view upgrade_for(std::string_view member) {
  static const std::map<std::string_view, std::string_view> upgrades = {
      {"url", "move it to supportedInterfaces[0].url"},
      {"preferredTransport", "move it to supportedInterfaces[0].protocolBinding"},
      {"protocolVersion", "give it in each entry of supportedInterfaces"},
      {"additionalInterfaces", "move its entries to supportedInterfaces, with transport renamed protocolBinding"},
      {"security", "rename it securityRequirements, with each entry as {\"schemes\": {NAME: {\"list\": [SCOPES]}}}"},
      {"supportsAuthenticatedExtendedCard", "move it to capabilities.extendedAgentCard"}};
  const auto found = upgrades.find(member);
  return found == upgrades.end() ? "" : found->second;
}

class Validator {
 public:
  explicit Validator(JsonView card) : card_(card) {}

  Validation run() && {
    const JsonView card = card_;
    if (!card["supportedInterfaces"].exists() && card["url"].exists()) {
      problem("", "this is an A2A 0.3 card or older, not 1.0; the notes say what to change");
    }
    check(card_schema(), card, "");
    walk(card, card_schema().root(), "");
    for (const auto *list : {"supportedInterfaces", "skills"}) {
      if (card[list].is_array() && card[list].size() == 0)
        note(concat('/', list), "is empty, and the specification asks for at least one entry");
    }
    check_interfaces();
    check_unique(card["skills"], "id", "/skills");
    const JsonView extensions = card["capabilities"]["extensions"];
    check_unique(extensions, "uri", "/capabilities/extensions");
    for (size_t i = 0; extensions.at(i).exists(); ++i) {
      const std::string pointer = concat("/capabilities/extensions/", i, "/params");
      if (extensions.at(i)["uri"].text() == tool_hints_uri) check_tool_hints(extensions.at(i)["params"], pointer);
      if (extensions.at(i)["uri"].text() == permissions_uri)
        check(permissions_schema(), extensions.at(i)["params"], pointer);
    }
    return std::move(result_);
  }

 private:
  void problem(std::string pointer, std::string message) {
    result_.problems.push_back({std::move(pointer), std::move(message)});
  }
  void note(std::string pointer, std::string message) {
    result_.notes.push_back({std::move(pointer), std::move(message)});
  }

  void check(const Schema &schema, JsonView value, const std::string &pointer) {
    for (const Violation &violation : schema.violations(value, pointer)) {
      // Readers pass over members that they do not know.
      auto &list = violation.rule == "additionalProperties" ? result_.notes : result_.problems;
      list.push_back({violation.pointer, violation.value.empty()
                                             ? violation.problem.text()
                                             : concat(violation.problem.text(), "; it is ", violation.value)});
    }
  }

  /// What the schema cannot say: names, URLs and references.
  void walk(JsonView value, JsonView node, const std::string &pointer) {
    node = card_schema().resolve(node);
    if (!node.exists()) return;
    if (node["format"].text() == "uri" && value.is_string() && !is_absolute_uri(value.text()))
      problem(pointer, "must be an absolute URL");
    for (size_t i = 0; value.at(i).exists(); ++i) walk(value.at(i), node["items"], concat(pointer, '/', i));
    const JsonView fields = node["properties"];
    for (const auto [key, member] : value.members()) {
      const std::string below = json_pointer(pointer, key);
      if (fields.exists() && !fields[key].exists()) explain_unknown(key, fields, below);
      if (pointer.ends_with("/schemes") && !card_["securitySchemes"][key].exists())
        problem(below, "names a scheme that securitySchemes does not define");
      walk(member, fields.exists() ? fields[key] : node["additionalProperties"], below);
    }
  }

  void explain_unknown(std::string_view key, JsonView fields, const std::string &pointer) {
    if (const std::string camel = camel_case(key); fields[camel].exists()) {
      problem(pointer, concat("is in snake_case; write ", camel));
    } else if (pointer.size() == key.size() + 1 && !upgrade_for(key).empty()) {
      note(pointer, concat("is from A2A 0.3; ", upgrade_for(key)));
    } else if (fields["schemes"].exists()) {
      // A 1.0 reader would see a requirement that asks for nothing.
      problem(pointer, "is in the 0.3 form; write {\"schemes\": {NAME: {\"list\": [SCOPES]}}}");
    } else {
      note(pointer, "is not part of A2A 1.0, so readers ignore it");
    }
  }

  void check_interfaces() {
    const JsonView interfaces = card_["supportedInterfaces"];
    for (size_t i = 0; interfaces.at(i).exists(); ++i) {
      const std::string pointer = concat("/supportedInterfaces/", i);
      const auto url = interfaces.at(i)["url"].text();
      const auto binding = interfaces.at(i)["protocolBinding"].text();
      const auto version = interfaces.at(i)["protocolVersion"].text();
      if (!url.empty() && binding != "GRPC" && !is_absolute_uri(url))
        problem(pointer + "/url", "must be an absolute URL");
      if (!binding.empty() && !is_one_of(binding, {"JSONRPC", "GRPC", "HTTP+JSON"}) && !is_absolute_uri(binding)) {
        note(pointer + "/protocolBinding", "should be JSONRPC, GRPC, HTTP+JSON or a URI");
      }
      if (!version.empty() &&
          (split(version, '.').size() != 2 || version.find_first_not_of("0123456789.") != std::string_view::npos)) {
        note(pointer + "/protocolVersion", "should be MAJOR.MINOR, such as 1.0");
      }
    }
  }

  void check_unique(JsonView list, std::string_view key, const std::string &pointer) {
    std::unordered_set<std::string_view> seen;
    for (size_t i = 0; list.at(i).exists(); ++i) {
      const auto identity = list.at(i)[key].text();
      if (!identity.empty() && !seen.insert(identity).second)
        problem(concat(pointer, '/', i, '/', key), "repeats that of an earlier entry");
    }
  }

  void check_tools(JsonView tools, const std::string &pointer) {
    check_unique(tools, "name", pointer);
    for (size_t i = 0; tools.at(i).exists(); ++i) {
      const JsonView tool = tools.at(i);
      const ToolRisk shown{tool["readOnly"].boolean(), tool["destructive"].boolean()};
      if (shown.contradicts_itself()) problem(concat(pointer, '/', i), "is both read-only and destructive");
      // Where both hints are true, a card may also say nothing.
      const bool abstains = stated_risk(tool).contradicts_itself() && shown == ToolRisk();
      if ((tool["readOnlyHint"].exists() || tool["destructiveHint"].exists()) && stated_risk(tool).derived() != shown &&
          !abstains) {
        problem(concat(pointer, '/', i), "has a readOnly or destructive that does not follow from its hints");
      }
    }
  }

  void check_tool_hints(JsonView params, const std::string &pointer) {
    check(tool_hints_schema(), params, pointer);
    for (const auto *section : {"builtInTools", "connectors", "model"}) {
      const bool has_its_type =
          std::string_view(section) == "model" ? params[section].is_object() : params[section].is_array();
      if (has_its_type) check(section_schema(section), params[section], json_pointer(pointer, section));
    }
    check_tools(params["builtInTools"], pointer + "/builtInTools");
    const JsonView connectors = params["connectors"];
    check_unique(connectors, "id", pointer + "/connectors");
    for (size_t i = 0; connectors.at(i).exists(); ++i)
      check_tools(connectors.at(i)["tools"], concat(pointer, "/connectors/", i, "/tools"));
  }

  JsonView card_;
  Validation result_;
};

}  // namespace

Validation validate_card(const JsonView &card) { return Validator(card).run(); }

}  // namespace cowork
