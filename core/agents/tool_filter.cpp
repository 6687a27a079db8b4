#include "agents/tool_filter.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>

namespace cowork {

bool ToolFilter::shows(const std::string &tool, const ToolRisk &hints) const {
  const auto last = std::find_if(rules.rbegin(), rules.rend(), [&](const Rule &rule) {
    return glob_fits(rule.glob, rule.prefix.empty() ? tool : rule.prefix + as_identifier(tool));
  });
  const auto is_shown_by = [&](const ToolFilter &other) { return other.shows(tool, hints); };
  const bool is_shown = last != rules.rend() ? last->shows : !hides_unless_read_only || hints.read_only == true;
  return (is_shown || std::ranges::any_of(alternatives, is_shown_by)) && std::ranges::all_of(conditions, is_shown_by);
}

std::string glob_for(std::string_view text, std::string_view wildcards) {
  constexpr std::string_view special = "*?[\\";
  std::string glob;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos && wildcards.find(c) == std::string_view::npos) glob += '\\';
    glob += c;
  }
  return glob;
}

bool glob_fits(const std::string &glob, const std::string &text) { return fnmatch(glob.c_str(), text.c_str(), 0) == 0; }

std::string as_identifier(std::string_view name) {
  std::string identifier(name);
  std::ranges::replace_if(identifier, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  return identifier;
}

}  // namespace cowork
