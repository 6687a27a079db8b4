#pragma once

#include "kit/request.hpp"

namespace cowork {

/// Every skill of every source, in the card's order, each with the reason if it is left off.
/// Reports a warning and a gap for whatever could not be read.
std::vector<Skill> collect_skills(const Request &request);

}  // namespace cowork
