#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agents/tool_risk.hpp"

namespace cowork {

/// Which of a connector's tools its client hides from the agent.
struct ToolFilter {
  struct Rule {
    std::string glob;
    bool shows = false;
    /// If set, the glob is over this and the tool's name as_identifier(), which is how the client calls the tool.
    std::string prefix;
    bool operator==(const Rule &) const = default;
  };
  /// The last that fits decides. A tool that none fits is shown.
  std::vector<Rule> rules;
  /// The same server's filters in other projects, or for other subagents. A tool that any of them shows is shown.
  std::vector<ToolFilter> alternatives;
  /// Further filters, each of which must show a tool too.
  std::vector<ToolFilter> conditions;
  bool hides_unless_read_only = false;  // where no rule fits

  [[nodiscard]] bool shows(const std::string &tool, const ToolRisk &hints) const;
  bool operator==(const ToolFilter &) const = default;
};

/// A glob in which, of the characters of `text`, only `wildcards` have a special meaning.
std::string glob_for(std::string_view text, std::string_view wildcards = {});
bool glob_fits(const std::string &glob, const std::string &text);

/// With an underscore for each character that a model's tool name may not have.
std::string as_identifier(std::string_view name);

}  // namespace cowork
