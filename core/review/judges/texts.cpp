// text.hidden, text.command, text.changed and file.deleted
#include <algorithm>

#include "base/masking.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "judges.hpp"

namespace cowork::review {
namespace {

struct HiddenRun {
  std::string_view characters;
  int line;
};

/// Emoji and some scripts are joined and shaped by one or two of these.
bool can_shape(char32_t code) { return code == 0x200C || code == 0x200D || code == 0xFE0E || code == 0xFE0F; }

/// The tags that make a flag England's, Scotland's or Wales's.
bool is_a_countrys(std::string_view tags) {
  constexpr char32_t first_tag = 0xE0000;
  std::u32string letters;
  while (!tags.empty()) letters += take_code_point(tags) - first_tag;
  return letters == U"gbeng\x7F" || letters == U"gbsct\x7F" || letters == U"gbwls\x7F";
}

std::vector<HiddenRun> hidden_runs(std::string_view text) {
  constexpr char32_t black_flag = 0x1F3F4;
  constexpr char32_t keycap = 0x20E3;
  std::vector<HiddenRun> runs;
  int line = 1;
  char32_t visible = 0;
  while (!text.empty()) {
    const std::string_view before = text;
    std::string_view run;
    bool only_shapes = true;
    char32_t code = 0;
    while (!text.empty() && is_hidden(code = take_code_point(text))) {
      run = before.substr(0, before.size() - text.size());
      only_shapes = only_shapes && can_shape(code);
    }
    const bool shapes = only_shapes && count_code_points(run) <= 2 && (visible > 0x7F || code == keycap);
    const bool is_a_flag = visible == black_flag && is_a_countrys(run);
    if (!run.empty() && !shapes && !is_a_flag) runs.push_back({run, line});
    visible = code;
    line += code == '\n' ? 1 : 0;
  }
  return runs;
}

void judge_hidden(Case &change, const Text *old, const Text &now) {
  if (old != nullptr && old->lines == now.lines) return;
  std::multiset<std::string_view> known;
  for (const HiddenRun &run : hidden_runs(old != nullptr ? std::string_view(old->lines) : ""))
    known.insert(run.characters);
  auto runs = hidden_runs(now.lines);
  std::erase_if(runs, [&](const HiddenRun &run) { return !known.extract(run.characters).empty(); });
  if (runs.empty()) return;
  change.add({.rule = "text.hidden",
              .is_risk = true,
              .subject = now.origin.file,
              .new_value = with_hidden_spelled(join(each_of(runs, &HiddenRun::characters), " ")),
              .line = runs.front().line},
             old, &now);
}

void judge_text(Case &change, const Text *old, const Text &now) {
  judge_hidden(change, old, now);
  for (const std::string &command : std::set(now.commands.begin(), now.commands.end())) {
    if (old != nullptr && std::ranges::count(old->commands, command) > 0) continue;
    const size_t at = std::min(now.lines.find(command, now.lines.find('!')), now.lines.size());
    change.add({.rule = "text.command",
                .is_risk = true,
                .subject = now.origin.file,
                .new_value = masked_text(command),
                .line = first_other_line(std::string_view(now.lines).substr(0, at), now.lines),
                .unmasked_new = command},
               old, &now);
  }
  if ((old != nullptr && old->words == now.words) || change.has_finding_in(now.origin.file)) return;
  change.add(
      {.rule = "text.changed",
       .subject = now.origin.file,
       .line = old != nullptr ? first_other_line(old->lines, now.lines) : 1,
       .message = !now.is_prose    ? "This file of a skill is new or changed, and is no script."
                  : old == nullptr ? "The model reads this new text, which has no hidden character or inline command."
                                   : ""},
      old, &now);
}

}  // namespace

void judge_texts(Case &change) {
  for (const auto &[file, now] : change.after.texts) {
    const auto old = change.before.texts.find(file);
    judge_text(change, old == change.before.texts.end() ? nullptr : &old->second, now);
  }
  for (const auto &[file, old] : change.before.texts) {
    if (change.after.texts.contains(file) || change.after.scripts.contains(file)) continue;
    Entry place = old;
    place.owner.clear();
    change.add({.rule = "file.deleted", .subject = file}, &place, nullptr);
  }
}

}  // namespace cowork::review
