// script.changed, skill.script and file.unreadable
#include <algorithm>
#include <charconv>

#include "agents/named_files.hpp"
#include "base/digest.hpp"
#include "base/masking.hpp"
#include "judges.hpp"

namespace cowork::review {
namespace {

/// Long enough that no other content can be made to share it, and so its waiver.
std::string digest_of(std::string_view content) { return "sha256:" + sha256_hex(content).substr(0, 32); }

std::optional<std::string> shown_script(const Script *script) {
  if (script == nullptr || !script->text) return std::nullopt;
  // One of package.json is a single command, and a card has only a digest.
  if (!script->origin.pointer.empty()) return masked_text(*script->text);
  return may_hold_a_secret(script->origin.file) && !script->text->starts_with("#!") ? std::string(secret_mask)
                                                                                    : digest_of(*script->text);
}

void judge_script(Case &change, const Script *old, const Script &now) {
  const bool is_a_skills = now.runner.empty();
  // What newly runs it has a finding of its own.
  if (old == nullptr && !is_a_skills) return;
  const bool has_lost_its_mode = old != nullptr && now.is_a_guard && old->is_executable && !now.is_executable;
  if (old != nullptr && old->text == now.text && !has_lost_its_mode) return;

  Finding finding{.rule = is_a_skills ? "skill.script" : "script.changed",
                  .is_risk = now.text || now.is_a_guard,
                  .subject = now.origin.file,
                  .key = masked_text(now.key),
                  .old_value = shown_script(old),
                  .new_value = shown_script(&now)};
  if (now.key.empty() && now.origin.pointer.empty() && now.text)
    finding.line = first_other_line(old != nullptr ? old->text.value_or("") : "", *now.text);
  if (!is_a_skills) {
    finding.message = !now.text ? concat("It is deleted, and ", now.runner, " can no longer run it.")
                      : old->text == now.text
                          ? concat("It is no longer executable, so ", now.runner, " may block nothing.")
                          : concat("The edited script is run by ", now.runner, ", with the user's rights.");
  }
  change.add(std::move(finding), old, &now);
}

}  // namespace

int first_other_line(std::string_view before, std::string_view after) {
  return 1 + static_cast<int>(std::count(after.begin(), std::ranges::mismatch(after, before).in1, '\n'));
}

void judge_scripts(Case &change) {
  for (const auto &[name, now] : change.after.scripts) {
    const auto old = change.before.scripts.find(name);
    judge_script(change, old == change.before.scripts.end() ? nullptr : &old->second, now);
  }
  for (const auto &[name, old] : change.before.scripts) {
    if (old.runner.empty() && !change.after.scripts.contains(name) && !change.after.texts.contains(name))
      change.add({.rule = "file.deleted",
                  .subject = name,
                  .old_value = shown_script(&old),
                  .message = "The skill no longer has this script."},
                 &old, nullptr);
  }
}

void judge_unreadable(Case &change) {
  for (const auto &[file, now] : change.after.unreadable) {
    const auto old = change.before.unreadable.find(file);
    if (old != change.before.unreadable.end() && now.content && old->second.content == now.content) continue;
    const std::string_view cause = now.fault.cause;
    Finding finding{
        .rule = "file.unreadable",
        .is_risk = true,
        .subject = file,
        .message = concat("It may allow anything, and its defences may be void: ", masked_text(now.fault.text()), '.')};
    if (const size_t at = cause.find("line "); at != std::string_view::npos)
      std::from_chars(cause.data() + at + 5, cause.data() + cause.size(), finding.line);
    // So that a waiver covers this content alone.
    if (now.content && !may_hold_a_secret(file)) finding.new_value = digest_of(*now.content);
    change.add(std::move(finding), nullptr, &now);
  }
}

}  // namespace cowork::review
