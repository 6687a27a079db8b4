#pragma once

#include "base/error.hpp"

namespace cowork {

struct Skill {
  std::string id, name, description, category;
  double priority = 100;
  std::string source;  // installation, external, dirs or profile
  std::string path;
  std::string folder_name;  // if that is not its id, because another skill has it too

  std::string left_off;  // why it is not on the card; empty if it is
  Problem fault;         // if it is left off by a fault, not by choice
  Problem warning;       // listed, but worth mending

  void leave_off(std::string_view reason) {
    if (left_off.empty()) left_off = reason;
  }
  [[nodiscard]] bool is_broken() const { return !fault.empty(); }
  void mark_broken(Problem problem) {
    fault = std::move(problem);
    // Its path is shown beside the reason.
    if (fault.cause.starts_with(path + ": ")) fault.cause.erase(0, path.size() + 2);
    left_off = fault.text();
  }
};

}  // namespace cowork
