#pragma once

#include "card/tool_class.hpp"

namespace cowork {

/// What both views say about a card. Its texts are the card's own, and not yet made safe.
struct Outline {
  struct Tool {
    std::string_view name;
    ToolClass tool_class;
    bool reaches_out;
  };
  struct ToolGroup {
    std::string title;
    std::string remark;       // how current the list is, or why there is none
    std::vector<Tool> tools;  // the most worrying first
  };
  struct Fact {
    std::string label, text;
  };

  [[nodiscard]] size_t count(ToolClass tool_class) const { return counts.at(static_cast<size_t>(tool_class)); }
  /// A count, which is only a floor while some tools are not known.
  [[nodiscard]] std::string amount(size_t count) const;

  bool describes_tools = false;
  bool all_tools_known = true;
  std::array<size_t, tool_classes.size()> counts{};
  size_t reaching_out = 0;
  std::vector<ToolGroup> groups;  // the connectors, then the built-in tools
  std::vector<Fact> facts;
  std::vector<std::string> gaps;
};

Outline outline_of(JsonView card);

/// What a count of each class means, as the end of "3 ...".
std::string_view meaning_of(ToolClass tool_class);

}  // namespace cowork
