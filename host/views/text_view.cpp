#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "views/outline.hpp"
#include "views/views.hpp"

namespace cowork {
namespace {

constexpr size_t line_width = 100;

/// Fills lines with `words`. Every line is indented, so that card text cannot pose as ours.
template <typename Words>
std::string filled(std::string start, const Words &words, std::string_view indent) {
  std::string text = std::move(start);
  size_t column = count_code_points(text);
  bool line_is_new = true;
  for (const std::string_view word : words) {
    const std::string safe = printable(word);
    const size_t width = count_code_points(safe);
    if (!line_is_new && column + 1 + width > line_width) {
      text.append("\n").append(indent);
      column = indent.size();
    } else if (!line_is_new) {
      text += ' ';
      ++column;
    }
    text += safe;
    column += width;
    line_is_new = false;
  }
  return text + '\n';
}

std::string paragraph(std::string_view text, std::string_view indent) {
  const std::string line = clip(text);
  return line.empty() ? "" : filled(std::string(indent), split(line, ' '), indent);
}

std::string risks_text(const Outline &outline) {
  if (!outline.describes_tools)
    return "\nTOOLS\n  Not stated. This card does not say which tools the agent has, so any of them may destroy "
           "data.\n";
  std::vector<std::vector<std::string>> rows;
  rows.reserve(tool_classes.size() + 1);
  for (const ToolClass tool_class : tool_classes)
    rows.push_back({outline.amount(outline.count(tool_class)), std::string(meaning_of(tool_class))});
  rows.push_back(
      {outline.amount(outline.reaching_out), "of all these can reach the network or an outside service (marked *)"});
  return concat("\nTOOLS\n", table_text(rows, "  "),
                outline.all_tools_known ? "" : "  + means at least: some tools are not known.\n");
}

std::string group_text(const Outline::ToolGroup &group) {
  std::string text = concat('\n', printable(group.title), " (", printable(group.remark), ")\n");
  for (const ToolClass tool_class : tool_classes) {
    std::vector<std::string> names;
    for (const Outline::Tool &tool : group.tools) {
      if (tool.tool_class == tool_class) names.push_back(concat(tool.name, tool.reaches_out ? "*" : ""));
    }
    std::string label = concat("  ", label_of(tool_class));
    label.resize(19, ' ');
    if (!names.empty()) text += filled(label, names, std::string(label.size(), ' '));
  }
  return text;
}

}  // namespace

std::string text_view(JsonView card) {
  const Outline outline = outline_of(card);
  std::string text = concat(printable(clip(card["name"].text(), 200)), ' ', printable(clip(card["version"].text(), 60)),
                            '\n', paragraph(card["description"].text(), "  "), risks_text(outline), '\n');
  std::vector<std::vector<std::string>> facts;
  facts.reserve(outline.facts.size() + outline.gaps.size() + 1);
  for (const auto &[label, fact] : outline.facts) facts.push_back({label, fact});
  for (const std::string &gap : outline.gaps) facts.push_back({"GAP", gap});
  if (outline.describes_tools && outline.gaps.empty()) facts.push_back({"Gaps", "none stated"});
  text += table_text(facts);
  for (const auto &group : outline.groups) text += group_text(group);
  text += concat("\nSKILLS (", card["skills"].size(), ")\n");
  for (const JsonView skill : card["skills"].items()) {
    text += concat(
        "  ",
        printable(concat(skill["name"].text_or(skill["id"].text()), " [", join(skill["tags"].strings(), ", "), ']')),
        '\n', paragraph(skill["description"].text(), "      "));
  }
  return text;
}

}  // namespace cowork
