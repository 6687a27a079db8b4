#pragma once

#include "agents/tool_risk.hpp"

namespace cowork {

/// What may be stored of a connector's tool definitions.
struct ToolList {
  struct Tool {
    std::string name;
    ToolRisk hints;  // as stated
  };
  std::vector<Tool> tools;
  std::string digest;
  size_t nameless = 0;       // tools that are left out for having no name
  int64_t listed_at_ms = 0;  // 0 if it is not known

  /// As state format 1 has it.
  [[nodiscard]] Json to_json() const;
  static ToolList from_json(JsonView stored);
};

/// Of two tools with one name the first stays.
ToolList summarise_tools(JsonView definitions, int64_t listed_at_ms);

}  // namespace cowork
