#pragma once

#include <map>
#include <set>

#include "agents/tool_risk.hpp"

namespace cowork {

/// What may be stored of a connector's tool definitions.
struct ToolList {
  struct Tool {
    std::string name;
    ToolRisk hints;            // as stated
    bool is_repeated = false;  // with another definition
    std::string description;   // its start. It is never cached, and is stored apart
  };
  std::vector<Tool> tools;
  std::string digest;
  size_t nameless = 0;        // tools that are left out for having no name
  int64_t listed_at_ms = 0;   // 0 if it is not known
  bool may_be_older = false;  // that is only a file's time, which a copy or a checkout renews

  /// As state format 1 has it.
  [[nodiscard]] Json to_json(bool with_descriptions = false) const;
  static ToolList from_json(JsonView stored);
};

/// Takes a connector's tool definitions one at a time, and keeps of each only its text.
class ToolListBuilder {
 public:
  /// Throws past the limit.
  void add(JsonView definition);
  /// Of two tools with one name, the one that can do more harm is listed, and the digest covers both.
  ToolList finish(int64_t listed_at_ms) &&;

 private:
  struct Named {
    size_t position;
    std::set<std::string> definitions;
  };
  ToolList list_;
  std::map<std::string, Named> by_name_;
  size_t count_ = 0;
};

ToolList summarise_tools(JsonView definitions, int64_t listed_at_ms);

}  // namespace cowork
