#include "views/outline.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "agents/effects.hpp"
#include "base/clock.hpp"
#include "base/iso_time.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "card/schemas.hpp"

namespace cowork {
namespace {

constexpr size_t longest_name = 120;
constexpr size_t longest_text = 500;

std::string name_in(JsonView entry) {
  return clip(entry["name"].text_or(entry["id"].text_or("(no name)")), longest_name);
}

Outline::Dated model_line(JsonView model) {
  std::string text = clip(model["model"].text_or("not stated"), longest_name);
  if (model["provider"].is_string()) text += concat(" (", clip(model["provider"].text(), longest_name), ')');
  const auto input = model["inputPer1M"].number();
  const auto output = model["outputPer1M"].number();
  if (model["class"].text() == "local") return {text + ", runs locally with no cost per token"};
  if (model["class"].text() != "metered" || !input || !output) return {text + ", price not known"};
  const std::string currency = clip(model["currency"].text_or("USD"), 10);
  const std::string unit = currency == "USD" ? "$" : currency + ' ';
  text += concat(", ", unit, number_text(*input), " in and ", unit, number_text(*output), " out per million tokens");
  const std::string date = clip(model["pricesAsOf"].text(), 40);
  return {text + (date.empty() ? ", undated" : ", as of"), date};
}

std::optional<Asks> asks_in(JsonView word) {
  const auto *name = std::ranges::find(asks_names, word.text());
  return name == asks_names.end() ? std::nullopt : std::optional(static_cast<Asks>(name - asks_names.begin()));
}

/// `asks` is a connector's word, or the table for the built-in tools.
void add_tools(Outline &outline, JsonView tools, const std::string &connector, JsonView asks) {
  for (const JsonView tool : tools.items()) {
    const Judgement judgement = judge_tool(tool);
    const JsonView effects = tool["effects"];
    outline.tools.at(static_cast<size_t>(judgement.group))
        .push_back({judgement, name_in(tool), clip(tool["description"].text(), longest_text), connector,
                    Effects::from_json(effects).value_or(Effects()).names(),
                    asks_in(connector.empty() ? asks[tool["name"].text()] : asks),
                    effects.lists("executes") && !tool["network"].is_false()});
  }
}

void add_connectors(Outline &outline, JsonView connectors, JsonView all_asks) {
  std::map<std::string, size_t> namesakes;
  for (const JsonView connector : connectors.items()) ++namesakes[name_in(connector)];
  for (const JsonView connector : connectors.items()) {
    std::string name = name_in(connector);
    if (namesakes[name] > 1 && connector["id"].text() != name)
      name += concat(" (", clip(connector["id"].text(), 40), ')');
    const JsonView tools = connector["tools"];
    const JsonView asks = all_asks[concat("connector:", connector["id"].text())];
    add_tools(outline, tools, name, asks);
    // An agent's own card has no toolsSource, and an empty list for a connector that it never reached.
    const auto source = connector["toolsSource"].text_or(tools.size() == 0 ? "none" : "cached");
    const std::string date = source == "live" ? "" : clip(connector["listedAt"].text(), 40);
    const auto *age = source == "live" ? "live" : date.empty() ? "from a stored list of unknown age" : "listed";
    if (source == "none" && tools.size() == 0) {
      outline.connectors.push_back({name, false, {"never listed, so it may have tools of any kind"}, asks_in(asks)});
    } else {
      outline.connectors.push_back(
          {name, true, {concat(counted(tools.size(), "tool"), ", ", age), date}, asks_in(asks)});
    }
  }
}

/// Whose tools the card lacks, in words.
std::vector<std::string> missing_tools(const Outline &outline, JsonView hints) {
  std::vector<std::string> missing;
  if (!hints["builtInTools"].is_array()) missing.emplace_back("the built-in tools");
  if (!hints["connectors"].is_array()) missing.emplace_back("the tools of all connectors");
  std::set<std::string> connectors;
  std::set<std::string> on_the_card;
  for (size_t i = 0; i < outline.connectors.size(); ++i) {
    if (outline.connectors[i].is_listed) continue;
    connectors.insert(outline.connectors[i].name);
    on_the_card.insert(name_in(hints["connectors"].at(i)));
  }
  bool has_other_gaps = false;
  for (const JsonView gap : hints["gaps"].items()) {
    const auto section = gap["section"].text();
    const std::string subject = clip(gap["subject"].text(), longest_name);
    if (is_one_of(section, {"skills", "model", "extension"}) || (!section.empty() && hints[section].is_null()))
      continue;
    has_other_gaps = has_other_gaps || section != "connectors" || subject.empty();
    if (section == "connectors" && !subject.empty() && !on_the_card.contains(subject)) connectors.insert(subject);
  }
  if (!connectors.empty())
    missing.push_back(concat("the tools of ", connectors.size() == 1 ? "connector " : "connectors ",
                             some_of({connectors.begin(), connectors.end()})));
  if (has_other_gaps) missing.emplace_back("whatever is behind the gaps below");
  return missing;
}

bool has_hints_twice(JsonView card) {
  size_t count = 0;
  for (const JsonView extension : card["capabilities"]["extensions"].items())
    count += extension["uri"].text() == tool_hints_uri ? 1U : 0U;
  return count > 1;
}

void add_verdict(Outline &outline, JsonView card) {
  const size_t all = outline.count();
  const size_t worst = outline.in(ToolGroup::destroys).size();
  const size_t unstated = outline.in(ToolGroup::unstated).size();
  const size_t may_destroy = outline.count(&Judgement::may_destroy);
  auto missing = missing_tools(outline, tool_hints_of(card));
  if (has_hints_twice(card)) missing.emplace_back("the tools in a second list, which a valid card cannot have");
  const std::string tools = counted(all, missing.empty() ? "tool" : "known tool");
  auto &lines = outline.verdict;
  outline.knows_the_worst = unstated + may_destroy == 0 && missing.empty();
  outline.is_calm = worst == 0 && outline.knows_the_worst;
  if (worst > 0) {
    lines.push_back(concat(worst, " of its ", tools, " can delete data or run anything."));
  } else if (outline.is_calm) {
    lines.emplace_back(
        all == 0 ? "It has no tools."
                 : "By what is stated, no tool of its own or of a connector can delete data or run anything.");
  } else {
    lines.emplace_back("This card cannot rule out that the agent deletes data or runs anything.");
  }

  std::vector<std::string> doubts;
  if (const size_t outside = outline.in(ToolGroup::acts_outside).size(); outside > 0 && worst == 0)
    doubts.push_back(counted(outside, "tool") + " can act outside or spend");
  if (may_destroy > 0)
    doubts.push_back(concat(counted(may_destroy, "tool"), may_destroy == 1 ? " changes" : " change",
                            " things and may destroy data"));
  if (unstated > 0)
    doubts.push_back(
        concat(counted(unstated, "tool"), unstated == 1 ? " does not say what it does" : " do not say what they do"));
  if (const size_t reaching = outline.count(&Judgement::reaches_network); reaching > 0)
    doubts.push_back(counted(reaching, "tool") + " can reach the network");
  if (!doubts.empty()) lines.push_back(join(doubts, "; ") + '.');
  if (!missing.empty()) lines.push_back(concat("Missing, and possibly of any kind: ", join(missing, "; "), '.'));
}

void add_values(JsonView value, const std::string &path, std::vector<Outline::Dated> &lines) {
  if (value.is_object() && value.size() > 0) {
    for (const auto [key, member] : value.members())
      add_values(member, concat(path, path.empty() ? "" : ".", key), lines);
  } else if (!path.empty()) {
    const bool is_words = value.is_array() && value.size() > 0 && value.strings().size() == value.size();
    lines.push_back({clip(concat(path, ": ",
                                 value.is_string() ? value.string()
                                 : is_words        ? join(value.strings(), ", ")
                                                   : compact_json(value)),
                          longest_text)});
  }
}

void add_facts(Outline &outline, JsonView card) {
  auto &facts = outline.facts;
  facts.push_back({"Model", {model_line(tool_hints_of(card)["model"])}});
  std::ranges::move(access_facts(card), std::back_inserter(facts));
  if (const JsonView provider = card["provider"]; provider.exists())
    facts.push_back(
        {"Provider", {{clip(concat(provider["organization"].text(), ' ', provider["url"].text()), longest_text)}}});
  for (const JsonView extension : card["capabilities"]["extensions"].items()) {
    if (extension["uri"].text() == details_uri)
      std::ranges::move(details_facts(extension["params"]), std::back_inserter(facts));
    if (is_one_of(extension["uri"].text(), {tool_hints_uri, permissions_uri, details_uri})) continue;
    const std::string title = concat(extension["uri"].text(), extension["required"].is_true() ? " (required) " : " ",
                                     extension["description"].text());
    facts.push_back({"Extension", {{clip(title, longest_text)}}, true});
    add_values(extension["params"], "", facts.back().lines);
  }
  facts.push_back(
      {"Signature",
       {{card["signatures"].size() > 0 ? "present, and not checked here; use `agent-card verify`" : "none"}}});
}

}  // namespace

size_t Outline::count(bool Judgement::*quality) const {
  size_t total = 0;
  for (const auto &group : tools)
    total += quality == nullptr ? group.size() : static_cast<size_t>(std::ranges::count(group, true, quality));
  return total;
}

std::string some_of(std::vector<std::string> names) {
  constexpr size_t most = 4;
  const size_t count = names.size();
  if (count > most) {
    names.resize(most);
    names.back() = concat(count - most + 1, " more");
  }
  return listed(std::move(names));
}

std::string_view asks_text(std::optional<Asks> asks) {
  constexpr auto texts = std::to_array<std::string_view>({"refused", "asks first", "may not ask", "never asks"});
  return asks ? texts.at(static_cast<size_t>(*asks)) : "";
}

std::string age_text(std::string_view date) {
  constexpr int64_t day_ms = std::chrono::days(1) / 1ms;
  const auto then_ms = parse_iso_time(date);
  const int64_t days = then_ms ? now_epoch_ms() / day_ms - *then_ms / day_ms : -1;
  return days < 0 ? "" : days == 0 ? "today" : counted(static_cast<size_t>(days), "day") + " ago";
}

Outline outline_of(JsonView card) {
  const JsonView hints = tool_hints_of(card);
  Outline outline{name_in(card), clip(card["version"].text(), 60), clip(card["description"].text(), 2000),
                  hints.is_object()};
  if (outline.version == "unknown") outline.version.clear();
  if (outline.describes_tools) {
    const JsonView asks = params_of(card, permissions_uri)["asks"];
    add_connectors(outline, hints["connectors"], asks);
    add_tools(outline, hints["builtInTools"], "", asks);
    add_verdict(outline, card);
  } else {
    outline.verdict = {
        "Not stated: this card does not say which tools the agent has, so any of them may destroy data."};
  }
  for (const JsonView gap : hints["gaps"].items()) {
    // Some gaps' words do not say whose they are.
    const auto owner = gap["subject"].exists() ? "" : gap["plugin"].text_or(gap["section"].text());
    outline.gaps.push_back(clip(concat(owner, owner.empty() ? "" : ": ", gap_text(gap)), 2 * longest_text));
  }
  add_facts(outline, card);
  add_permissions(card, outline);
  for (const JsonView skill : card["skills"].items()) {
    // The earliest cards list only names.
    outline.skills.push_back({skill.is_string() ? clip(skill.text(), longest_name) : name_in(skill),
                              clip(skill["description"].text(), longest_text),
                              each_of(skill["tags"].strings(), [](const std::string &tag) { return clip(tag, 60); })});
  }
  return outline;
}

}  // namespace cowork
