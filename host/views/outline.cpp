#include "views/outline.hpp"

#include <algorithm>

#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "card/schemas.hpp"

namespace cowork {
namespace {

std::string model_text(JsonView model) {
  std::string text(model["model"].text_or("not stated"));
  if (model["provider"].is_string()) text += concat(" (", model["provider"].text(), ')');
  const auto input = model["inputPer1M"].number();
  const auto output = model["outputPer1M"].number();
  if (model["class"].text() == "local") return text + ", runs locally with no cost per token";
  if (model["class"].text() != "metered" || !input || !output) return text + ", price not known";
  const auto currency = model["currency"].text_or("USD");
  const std::string unit = currency == "USD" ? "$" : concat(currency, ' ');
  text += concat(", ", unit, number_text(*input), " in and ", unit, number_text(*output), " out per million tokens");
  return model["pricesAsOf"].is_string() ? concat(text, " as of ", model["pricesAsOf"].text()) : text;
}

std::string interfaces_text(JsonView card) {
  std::vector<std::string> interfaces;
  const auto add = [&](JsonView url, std::string_view binding) {
    interfaces.push_back(concat(url.text(), " (", binding, ')'));
  };
  for (const JsonView entry : card["supportedInterfaces"].items())
    add(entry["url"], entry["protocolBinding"].text_or("no binding"));
  if (card["url"].is_string()) add(card["url"], "A2A 0.3");
  for (const JsonView entry : card["additionalInterfaces"].items()) add(entry["url"], "A2A 0.3");
  if (!interfaces.empty()) return "at " + join(interfaces, ", ");
  return card["supportedInterfaces"].is_array() ? "not over A2A" : "not stated";
}

void add_group(Outline &outline, std::string title, std::string remark, JsonView tools) {
  auto &group = outline.groups.emplace_back(Outline::ToolGroup{std::move(title), std::move(remark)});
  for (const JsonView tool : tools.items()) {
    group.tools.push_back({tool["name"].text_or("(no name)"), class_of(tool), tool["costClass"].text() != "local"});
    ++outline.counts.at(static_cast<size_t>(group.tools.back().tool_class));
    outline.reaching_out += group.tools.back().reaches_out ? 1U : 0U;
  }
  std::ranges::stable_sort(group.tools, {}, &Outline::Tool::tool_class);
}

void add_tools(Outline &outline, JsonView hints) {
  const auto add_unknown = [&](std::string title, std::string_view remark) {
    outline.all_tools_known = false;
    add_group(outline, std::move(title), concat(remark, ", so it may have tools of any kind"), {});
  };
  if (!hints["connectors"].is_array()) add_unknown("Connectors", "the card does not know them");
  for (const JsonView connector : hints["connectors"].items()) {
    std::string title = concat("Connector ", connector["name"].text_or(connector["id"].text()));
    const JsonView tools = connector["tools"];
    // An agent's own card has no toolsSource, and an empty list for a connector that it never reached.
    const auto source = connector["toolsSource"].text_or(tools.size() == 0 ? "none" : "cached");
    if (source == "none" && tools.size() == 0) {
      add_unknown(std::move(title), "never listed");
    } else {
      add_group(outline, std::move(title), concat(counted(tools.size(), "tool"), ", ", source), tools);
    }
  }
  if (!hints["builtInTools"].is_array()) add_unknown("Built-in tools", "the card does not know them");
  if (hints["builtInTools"].size() > 0)
    add_group(outline, "Built-in tools", counted(hints["builtInTools"].size(), "tool"), hints["builtInTools"]);
}

void add_facts(Outline &outline, JsonView card) {
  auto &facts = outline.facts;
  facts.push_back({"Model", model_text(tool_hints_of(card)["model"])});
  facts.push_back({"Takes tasks", interfaces_text(card)});
  std::vector<std::string_view> schemes;
  for (const JsonMember scheme : card["securitySchemes"].members()) schemes.push_back(scheme.key);
  if (!schemes.empty()) facts.push_back({"Sign-in", join(schemes, ", ")});
  if (card["provider"].exists())
    facts.push_back({"Provider", concat(card["provider"]["organization"].text(), ' ', card["provider"]["url"].text())});
  for (const JsonView extension : card["capabilities"]["extensions"].items()) {
    if (extension["uri"].text() != tool_hints_uri)
      facts.push_back({"Extension", concat(extension["uri"].text(), ' ', extension["description"].text())});
  }
  facts.push_back(
      {"Signature", card["signatures"].size() > 0 ? "present, and not checked here; use `agent-card verify`" : "none"});
}

}  // namespace

std::string_view meaning_of(ToolClass tool_class) {
  constexpr std::array<std::string_view, 4> meanings = {"can destroy data", "not stated: may destroy data",
                                                        "stated to destroy nothing", "read-only"};
  return meanings.at(static_cast<size_t>(tool_class));
}

Outline outline_of(JsonView card) {
  const JsonView hints = tool_hints_of(card);
  Outline outline{.describes_tools = hints.is_object()};
  for (const JsonView gap : hints["gaps"].items()) {
    outline.gaps.push_back(concat(gap["section"].text_or("card"),
                                  gap["plugin"].is_string() ? concat(" (", gap["plugin"].text(), ')') : "", ": ",
                                  gap_text(gap)));
    if (!is_one_of(gap["section"].text(), {"skills", "model", "extension"})) outline.all_tools_known = false;
  }
  if (outline.describes_tools) add_tools(outline, hints);
  add_facts(outline, card);
  return outline;
}

std::string Outline::amount(size_t count) const { return concat(count, all_tools_known ? "" : "+"); }

}  // namespace cowork
