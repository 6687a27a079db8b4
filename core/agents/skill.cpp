#include "agents/skill.hpp"

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork {

void Skill::mark_broken(Problem problem) {
  fault = std::move(problem);
  // Its path is shown beside the reason.
  if (fault.cause.starts_with(path + ": ")) fault.cause.erase(0, path.size() + 2);
  left_off = fault.text();
}

void Skill::take_manifest(JsonView manifest, std::optional<bool> switched_on) {
  for (const auto *key : {"id", "name", "description", "prompt"}) {
    if (clip(manifest[key].text(), 1).empty()) throw Error("it needs \"", key, "\", as text that is not empty");
  }
  id = manifest["id"].text();
  name = clip(manifest["name"].text());
  description = clip(manifest["description"].text());
  category = clip(manifest["category"].text());
  priority = manifest["priority"].number().value_or(priority);
  if (switched_on == false) leave_off("it is switched off");
  if (!switched_on && manifest["enabled"].is_false()) leave_off("it is disabled in its manifest");
  if (manifest["type"].text() == "guideline") leave_off("it is a guideline, not a task skill");
  if (!manifest["enabled"].is_null() && !manifest["enabled"].boolean())
    warning = Problem("\"enabled\" is neither true nor false, so the skill counts as enabled",
                      Remedy("write it without quotes"));
}

}  // namespace cowork
