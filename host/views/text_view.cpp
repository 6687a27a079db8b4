#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "views/outline.hpp"
#include "views/views.hpp"

namespace cowork {
namespace {

// ANSI codes.
constexpr std::string_view bold = "1", faint = "2", alarm = "1;31", caution = "33", calm = "1;32";
constexpr std::array<std::string_view, tool_groups.size()> group_colours = {"31", "33", "34", "32", "35"};

constexpr size_t most_lines_of_a_list = 10;  // without --all
constexpr size_t label_columns = 13;

std::string dated_text(const Outline::Dated &line) {
  const std::string age = age_text(line.date);
  return concat(line.text, line.date.empty() ? "" : " ", line.date, age.empty() ? "" : " (" + age + ')');
}

class TextPage {
 public:
  TextPage(const Outline &outline, const TextStyle &style) : outline_(outline), style_(style) {}

  std::string write() && {
    text_ = paint(bold, printable(concat(outline_.name, outline_.version.empty() ? "" : " ", outline_.version))) + '\n';
    for (const std::string &sentence : outline_.verdict)
      row("", 2, sentence, &sentence != &outline_.verdict.front() ? "" : outline_.is_calm ? calm : alarm);
    if (outline_.count() > 0) counts();
    for (const ToolGroupRow &group : tool_groups) {
      if (style_.lists_all || group.group == ToolGroup::destroys) tools(group);
    }
    text_ += '\n';
    connectors();
    facts();
    skills();
    if (left_out_) text_ += paint(faint, "Add --all to list everything.") + '\n';
    return std::move(text_);
  }

 private:
  [[nodiscard]] std::string paint(std::string_view code, const std::string &text) const {
    return style_.in_colour && !code.empty() && !text.empty() ? concat("\x1b[", code, 'm', text, "\x1b[0m") : text;
  }

  /// `label` is safe text, and `words` fill the columns from `indent` on. So card text never starts a line, and cannot
  /// pose as ours.
  void row(const std::string &label, size_t indent, std::string_view words, std::string_view colour = "",
           std::string_view label_colour = "") {
    text_ += paint(label_colour, label);
    size_t column = count_code_points(label);
    std::string line;
    const auto end_line = [&] {
      if (!line.empty())
        text_.append(std::max(indent, column + (column > 0 ? 2 : 0)) - column, ' ') += paint(colour, line);
      text_ += '\n';
      line.clear();
      column = 0;
    };
    const std::string safe = printable(words);
    for (const std::string_view word : split(safe, ' ')) {
      if (!line.empty() &&
          std::max(indent, column + 2) + count_code_points(line) + 1 + count_code_points(word) > style_.columns)
        end_line();
      line.append(line.empty() ? "" : " ").append(word);
    }
    end_line();
  }

  void labelled(const std::string &label, std::vector<std::string> lines, bool may_be_cut,
                std::string_view colour = "") {
    if (may_be_cut && !style_.lists_all && lines.size() > most_lines_of_a_list) {
      lines[most_lines_of_a_list - 1] = concat("and ", lines.size() - most_lines_of_a_list + 1, " more");
      lines.resize(most_lines_of_a_list);
      left_out_ = true;
    }
    for (const std::string &line : lines) row(&line == &lines.front() ? label : "", label_columns, line, colour, bold);
  }

  void counts() {
    text_ += '\n';
    const size_t digits = concat(outline_.count()).size();
    for (const auto &[group, id, title, meaning] : tool_groups) {
      const std::string count = concat(outline_.in(group).size());
      const size_t may_destroy = group == ToolGroup::changes ? outline_.count(&Judgement::may_destroy) : 0;
      row(concat(std::string(2 + digits - count.size(), ' '), count, "  ", title), digits + 32,
          concat(meaning, may_destroy > 0 ? concat("; ", may_destroy, " may destroy data") : ""), faint,
          group_colours.at(static_cast<size_t>(group)));
      left_out_ = left_out_ || (!style_.lists_all && group != ToolGroup::destroys && count != "0");
    }
  }

  void tools(const ToolGroupRow &group) {
    const auto &tools = outline_.in(group.group);
    if (tools.empty()) return;
    const bool any_reaches = std::ranges::any_of(tools, &Judgement::reaches_network);
    text_ += concat('\n', paint(bold, std::string(group.title)),
                    any_reaches ? paint(faint, "  (* can reach the network)") : "", '\n');
    constexpr size_t widest_aligned = 26;
    size_t width = 0;
    for (const Outline::Tool &tool : tools)
      width = std::max(width, std::min(count_code_points(tool.name), widest_aligned));
    for (const Outline::Tool &tool : tools) {
      std::vector<std::string> parts;
      if (!tool.description.empty()) parts.push_back(tool.description);
      if (!tool.connector.empty()) parts.push_back(concat("From connector ", tool.connector, '.'));
      if (tool.may_destroy) parts.emplace_back("It may destroy data.");
      if (tool.asks && group.group != ToolGroup::reads) parts.push_back(concat('(', asks_text(tool.asks), ')'));
      if (!tool.effects.empty() && (style_.lists_all || tool.description.empty()))
        parts.push_back(concat('[', join(tool.effects, ", "), ']'));
      row(concat("  ", printable(tool.name), tool.reaches_network ? "*" : ""), width + 5, join(parts, " "), "",
          group_colours.at(static_cast<size_t>(group.group)));
    }
  }

  void connectors() {
    labelled("Connectors",
             each_of(outline_.connectors,
                     [](const Outline::Connector &connector) {
                       return concat(connector.name, ": ", dated_text(connector.tools));
                     }),
             true);
  }

  void facts() {
    for (const auto &[label, lines, is_extension] : outline_.facts)
      labelled(label, each_of(lines, dated_text), is_extension);
    labelled("Gaps", outline_.gaps, true, caution);
    if (outline_.describes_tools && outline_.gaps.empty()) labelled("Gaps", {"none stated"}, false);
    if (!outline_.description.empty()) labelled("About", {outline_.description}, false);
  }

  void skills() {
    const auto &skills = outline_.skills;
    const bool lists_them = style_.lists_all || skills.size() <= most_lines_of_a_list;
    labelled("Skills",
             {lists_them ? concat(skills.size()) : concat(skills.size(), ", most often tagged ", commonest_tags())},
             false);
    left_out_ = left_out_ || !lists_them;
    for (size_t i = 0; lists_them && i < skills.size(); ++i) {
      const auto &[name, description, tags] = skills[i];
      row("", 2, concat(name, tags.empty() ? "" : " [" + join(tags, ", ") + ']'), bold);
      if (!description.empty()) row("", 6, description);
    }
  }

  [[nodiscard]] std::string commonest_tags() const {
    std::map<std::string, size_t> uses;
    for (const Outline::Skill &skill : outline_.skills) {
      for (const std::string &tag : skill.tags) ++uses[tag];
    }
    std::vector<std::pair<std::string, size_t>> tags(uses.begin(), uses.end());
    std::ranges::stable_sort(tags, std::greater(), [](const auto &tag) { return tag.second; });
    tags.resize(std::min<size_t>(tags.size(), 4));
    return tags.empty()
               ? "with nothing"
               : join(each_of(tags, [](const auto &tag) { return concat(tag.first, " (", tag.second, ')'); }), ", ");
  }

  const Outline &outline_;
  const TextStyle &style_;
  std::string text_;
  bool left_out_ = false;
};

}  // namespace

std::string text_view(JsonView card, const TextStyle &style) { return TextPage(outline_of(card), style).write(); }

}  // namespace cowork
