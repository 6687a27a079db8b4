#pragma once

#include <cowork/plugin.hpp>
#include <vector>

#include "base/error.hpp"
#include "skill.hpp"

namespace cowork {

struct SkillSource {
  std::string_view name;
  Path folder;
  /// CoWork's runtime reads only the manifests in its folders, so a SKILL.md there is of no use.
  bool manifests_only;
  bool must_exist = true;
};

/// Every skill in one source, in a fixed order, manifests last. What cannot be read is in the
/// result too, marked as broken.
std::vector<Skill> scan_skills(const Call &call, const SkillSource &source);

}  // namespace cowork
