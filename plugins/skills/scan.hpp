#pragma once

#include "kit/request.hpp"

namespace cowork {

/// Every skill in one source, in a fixed order, manifests last. What cannot be read is in the
/// result too, marked as broken.
std::vector<Skill> scan_skills(const Request &request, const SkillSource &source);

}  // namespace cowork
