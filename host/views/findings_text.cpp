#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "views/findings.hpp"

namespace cowork {
namespace {

using review::Finding;

std::string_view label_of(const Finding &finding) {
  return finding.breaks_policy ? "FORBIDDEN" : finding.is_risk ? "RISK" : finding.waived_because ? "waived" : "note";
}

std::string place_of(const Finding &finding) {
  return concat(finding.file, finding.line > 0 ? concat(':', finding.line) : "");
}

/// A span of code, which no text can end.
std::string code(std::string_view text) {
  const std::string safe = defused(text);
  std::string fence = "`";
  while (contains(safe, fence)) fence += '`';
  const std::string_view space = fence.size() > 1 || safe.empty() ? " " : "";
  return concat(fence, space, safe, space, fence);
}

std::string escaped_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : defused(text)) {
    if (contains("\\`*_[]<>&|~$@#:!", {&c, 1})) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string waiver_text(const Finding &finding) {
  return finding.waived_because.value_or("").empty() ? "" : concat(" Waived: ", *finding.waived_because);
}

}  // namespace

std::string defused(std::string_view text) {
  // A runner obeys ##[ anywhere in a line. It obeys :: only at the start, where no text of the change stands.
  return replace_all(with_hidden_spelled(printable(repaired_utf8(text))), "##[", "##\\u005b");
}

std::string change_text(const Finding &finding) {
  std::vector<std::string> parts = {clip(finding.key, 300), finding.values_text()};
  std::erase(parts, "");
  return join(parts, ": ");
}

std::string review_summary(const review::Review &review) {
  const auto count = [&](std::string_view label) {
    return static_cast<size_t>(std::ranges::count(review.findings, label, label_of));
  };
  const std::string ignored =
      review.ignored_files.empty()
          ? ""
          : concat(" Not reviewed, as git ignores them: ", join(review.ignored_files, ", "), '.');
  if (review.findings.empty()) {
    return review.files == 0 && ignored.empty()
               ? "No agent's or MCP client's file is in this project."
               : concat("No finding in ", counted(review.files, "file"), " of agents and MCP clients.", ignored);
  }
  std::vector<std::string> parts;
  if (count("FORBIDDEN") > 0) parts.push_back(counted(count("FORBIDDEN"), "forbidden change"));
  if (count("RISK") > 0 || parts.empty())
    parts.push_back(count("RISK") == 0 ? "No risk" : counted(count("RISK"), "risk"));
  if (count("waived") > 0) parts.push_back(counted(count("waived"), "waived finding"));
  if (count("note") > 0) parts.push_back(counted(count("note"), "note"));
  return concat(listed(parts), '.', ignored);
}

std::string findings_text(const review::Review &review, bool in_colour) {
  std::string text;
  for (const Finding &finding : review.findings) {
    const bool is_red = in_colour && (finding.is_risk || finding.breaks_policy);
    text += concat(is_red ? "\x1b[1;31m" : "", label_of(finding), is_red ? "\x1b[0m" : "", "  ", finding.rule, "  ",
                   defused(place_of(finding)), finding.agent.empty() ? "" : concat("  (", finding.agent, ')'), '\n');
    if (const std::string values = change_text(finding); !values.empty()) text += concat("  | ", defused(values), '\n');
    text += concat("  ", defused(finding.message + waiver_text(finding)), "\n\n");
  }
  return text + review_summary(review) + '\n';
}

std::string findings_markdown(const review::Review &review) {
  // GitHub drops a summary of more than 1 MiB.
  constexpr size_t most_bytes = 900'000;
  std::string text = concat("## What this change lets an agent do\n\n", review_summary(review), '\n');
  for (size_t left = review.findings.size(); const Finding &finding : review.findings) {
    if (text.size() > most_bytes) return concat(text, "\n… and ", left, " more, which `--format text` shows.\n");
    --left;
    const bool is_bold = finding.is_risk || finding.breaks_policy;
    text += concat("\n- ", is_bold ? "**" : "", label_of(finding), is_bold ? "**" : "", ' ', code(finding.rule), " in ",
                   code(place_of(finding)), ": ", escaped_markdown(clip(finding.message + waiver_text(finding), 2000)),
                   "\n\n");
    if (const std::string values = change_text(finding); !values.empty()) text += concat("  ", code(values), '\n');
  }
  return text;
}

}  // namespace cowork
