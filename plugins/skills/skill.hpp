#pragma once

#include <string>

namespace cowork {

struct Skill {
  std::string id, name, description, category;
  double priority = 100;
  std::string source;  // installation, external, dirs or profile
  std::string path;

  std::string left_off;  // why it is not on the card; empty if it is
  bool broken = false;   // left off by a fault, not by choice
  std::string warning;   // listed, but worth mending

  void leave_off(std::string_view reason) {
    if (left_off.empty()) left_off = reason;
  }
  void mark_broken(std::string_view reason) {
    left_off = reason;
    broken = true;
  }
};

}  // namespace cowork
