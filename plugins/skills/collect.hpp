#pragma once

#include "kit/request.hpp"

namespace cowork {

/// Every skill of every source, each with the reason if it is left off.
/// Reports a warning and a gap for whatever could not be read.
std::vector<Skill> collect_skills(const Request &request);

/// In the card's order. A skill is too large to be moved at each step of a sort.
std::vector<Skill *> in_order(std::vector<Skill> &skills);

}  // namespace cowork
