#pragma once

#include "agents/permissions.hpp"
#include "base/limits.hpp"
#include "setup/report.hpp"

namespace cowork {

/// Where more skills are in use than a card can list, the later ranks give way.
enum class SkillRank : uint8_t { own, bundled, added_pack, bundled_pack };

struct Skill {
  std::string id, name, description, category;
  double priority = 100;
  std::string source;  // as `skills list` shows it
  std::string pack;    // if it came in one
  std::string path;
  std::string folder_name;               // if that is not its id, because another skill has it too
  std::vector<NotableSetting> settings;  // what its header allows or runs
  SkillRank rank = SkillRank::own;
  /// What it does to an earlier skill with its id. Within one source, ours is a mistake.
  enum class Namesakes : uint8_t { clash, are_replaced, stay } namesakes = Namesakes::clash;

  std::string left_off;      // why it is not on the card; empty if it is
  bool is_unloaded = false;  // the agent never loads it, so it does not replace one with its id
  Problem fault;             // if it is left off by a fault, not by choice
  Problem warning;           // listed, but worth mending

  void leave_off(std::string_view reason) {
    if (left_off.empty()) left_off = reason;
  }
  [[nodiscard]] bool is_broken() const { return !fault.empty(); }
  void mark_broken(Problem problem);
  /// Its agent passes over it, though its author believes otherwise.
  void mark_ignored(Problem problem) {
    leave_off(problem.cause);
    warning = std::move(problem);
    is_unloaded = true;
  }

  /// Throws if it lacks a member. A `switched_on` beats the manifest's own `enabled`.
  void take_manifest(JsonView manifest, std::optional<bool> switched_on = std::nullopt);
};

inline Gap skills_past_the_limit(size_t count) {
  return {concat("The card lists only ", limits::card_skills, " skills."), "", count, Gap::Kind::left_out};
}

}  // namespace cowork
