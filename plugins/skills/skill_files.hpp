#pragma once

#include "agents/agent.hpp"

namespace cowork {

// Each fills in `skill` from the file at its path, or marks it broken with the cause.

/// Outside an agent's own folders, other JSON files may lie beside the manifests.
void read_manifest(Skill &skill, bool among_other_files);

/// `skill.id` and a fallback `skill.category` come from the folders around the file.
void read_skill_md(Skill &skill);

void read_by_convention(Skill &skill, const SkillConvention &convention, const Watch &watch);

}  // namespace cowork
