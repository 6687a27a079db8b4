#include <algorithm>

#include "judges/judges.hpp"

namespace cowork::review {

int Case::line_of(const Origin &origin, bool is_there) {
  if (origin.line > 0) return origin.line;
  // What was removed is shown where it would stand now, unless its file is gone.
  const bool in_new_side = after.files.contains(origin.file);
  const auto &files = in_new_side ? after.files : before.files;
  const auto text = files.find(origin.file);
  if (text == files.end()) return 0;
  const auto index = lines_.try_emplace({in_new_side, origin.file}, origin.file, text->second).first;
  return std::max(1, index->second.line_of(origin.pointer, is_there || !in_new_side ? origin.text : ""));
}

void Case::add(Finding finding, const Entry *old, const Entry *now) {
  const Entry &entry = now != nullptr ? *now : *old;
  const std::string &file = entry.origin.file.native();
  // The finding about an unreadable file stands for all that it had, and what went with a skill was only that skill's.
  if (now == nullptr && after.unreadable.contains(file)) return;
  if (now == nullptr && !entry.owner.empty() && before.texts.contains(file) && !after.texts.contains(file)) return;
  // A new skill is listed once.
  const bool is_in_a_new_skill = !entry.owner.empty() && after.texts.contains(file) && !before.texts.contains(file);
  if (is_in_a_new_skill && !finding.is_risk && finding.rule != "text.changed") return;

  finding.agent = entry.dialect->id();
  if (finding.key.empty()) finding.key = entry.key;
  finding.file = file;
  if (finding.line == 0) finding.line = line_of(entry.origin, now != nullptr);
  if (finding.message.empty()) finding.message = finding_rule(finding.rule).allows;
  const bool is_deleted = now == nullptr && before.files.contains(file) && !after.files.contains(file);
  if (is_deleted && finding.rule != "file.deleted") finding.message += " Its file is deleted.";
  files_with_findings_.insert(file);
  findings_.push_back(std::move(finding));
}

std::vector<Finding> Case::finish() {
  sort_worst_first(findings_);
  // Through links, one file can be that of several agents.
  std::set<std::string> seen;
  std::erase_if(findings_, [&](const Finding &finding) {
    return !seen.insert(concat(finding.rule, '\n', finding.file, '\n', finding.line, '\n', finding.key, '\n',
                               finding.subject, '\n', finding.old_value.value_or(""), '\n',
                               finding.unmasked_new.value_or(finding.new_value.value_or(""))))
                .second;
  });
  return std::move(findings_);
}

std::vector<Finding> judge(const Inventory &before, const Inventory &after) {
  Case change(before, after);
  // Texts come last: a file is listed as changed only if nothing more was said of it.
  for (const auto judge_part :
       {judge_unreadable, judge_settings, judge_rules, judge_connectors, judge_hooks, judge_scripts, judge_texts})
    judge_part(change);
  return change.finish();
}

}  // namespace cowork::review
