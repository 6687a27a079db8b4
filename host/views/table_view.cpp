#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "card/schemas.hpp"
#include "views/outline.hpp"
#include "views/views.hpp"

namespace cowork {
namespace {

std::string cell(JsonView count, bool is_a_floor = false) {
  return count.is_null() ? "not known" : concat(is_a_floor ? "at least " : "", count.integer().value_or(0));
}

}  // namespace

Json summary_of(std::string_view id, JsonView card) {
  const Outline outline = outline_of(card);
  const JsonView hints = tool_hints_of(card);
  auto skills = static_cast<double>(card["skills"].size());
  for (const JsonView gap : hints["gaps"].items()) skills += gap["omitted"].number().value_or(0);
  const auto if_known = [](bool is_known, size_t count) { return is_known ? Json(count) : Json(); };
  const size_t worst = outline.in(ToolGroup::destroys).size();
  return Json::object({{"id", id},
                       {"name", outline.name},
                       {"tools", if_known(outline.describes_tools, outline.count())},
                       {"canDestroy", if_known(worst > 0 || outline.knows_the_worst, worst)},
                       {"complete", outline.knows_the_worst},
                       {"unasked", outline.unasked},
                       {"mode", params_of(card, permissions_uri)["mode"]},
                       {"connectors", if_known(hints["connectors"].is_array(), outline.connectors.size())},
                       {"skills", skills},
                       {"model", hints["model"]["model"]},
                       {"gaps", if_known(outline.describes_tools, outline.gaps.size())},
                       {"verdict", outline.verdict.front()},
                       {"error", nullptr}});
}

std::string table_view(const std::vector<Json> &summaries, std::string_view heading) {
  std::vector<std::vector<std::string>> table = {
      {std::string(heading), "CAN DESTROY", "UNASKED", "CONNECTORS", "SKILLS", "MODEL", "GAPS"}};
  const bool has_costs = std::ranges::any_of(summaries, [](const Json &row) { return row["last30Days"].exists(); });
  if (has_costs) table.front().emplace_back("LAST 30 DAYS");
  std::vector<std::vector<std::string>> verdicts;
  for (const Json &row : summaries) {
    const std::string id = clip(row["id"].text(), 60);
    verdicts.push_back({id, clip(row["error"].text_or(row["verdict"].text()), 500)});
    if (!row["error"].is_null()) {
      table.push_back({id, "failed"});
      continue;
    }
    const JsonView unasked = row["unasked"];
    table.push_back({id, cell(row["canDestroy"], !row["complete"].is_true()),
                     unasked.is_null()     ? "not known"
                     : unasked.size() == 0 ? "nothing of note"
                                           : join(unasked.strings(), ", "),
                     cell(row["connectors"]), cell(row["skills"]), clip(row["model"].text_or("not known"), 40),
                     cell(row["gaps"])});
    if (const JsonView spent = row["last30Days"]; has_costs)
      table.back().push_back(spent.is_null() ? "not known"
                                             : spent_text(spent["costUsd"].number(), spent["complete"].is_true()));
  }
  return concat(table_text(table), '\n', table_text(verdicts));
}

}  // namespace cowork
