#pragma once

#include "agents/agent.hpp"
#include "agents/front_matter.hpp"

namespace cowork {

// Each fills in `skill` from the file at its path, or marks it broken with the cause.

/// Outside an agent's own folders, other JSON files may lie beside the manifests.
void read_manifest(Skill &skill, bool among_other_files);

/// `skill.id` and a fallback `skill.category` come from the folders around the file.
void read_skill_md(Skill &skill);

/// For an agent's own convention. Nothing if the file cannot be read.
std::optional<FrontMatter> header_in(const Skill &skill);
/// Reads the file only if `header` is nothing.
void judge_by_convention(Skill &skill, std::optional<FrontMatter> header, const SkillConvention &convention,
                         const Watch &watch);

}  // namespace cowork
