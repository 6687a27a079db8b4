#include "syntax.hpp"

#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cowork {

std::optional<std::string_view> fenced_header(std::string_view text) {
  bool open = false;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line(rest.begin(),
                                std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    const bool fence = line.starts_with("---") && trim(line) == "---";
    if (open && (fence || line == "...")) return std::string_view(text.begin(), line.begin());
    if (!open && !fence && !trim(line).empty()) break;
    open = open || fence;
  }
  return std::nullopt;
}

std::string follow_yaml(const std::string &text, const std::function<void(const yaml_event_t &)> &take) {
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t *)> free_parser(&parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char *>(text.data()), text.size());
  for (;;) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0)
      return concat("line ", parser.problem_mark.line + 1, ": ", parser.problem);
    const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t *)> free_event(&event, yaml_event_delete);
    if (event.type == YAML_STREAM_END_EVENT) return "";
    take(event);
  }
}

std::vector<std::string> top_level_entries(std::string_view header) {
  std::vector<std::string> entries;
  for (const std::string_view line : split(header, '\n')) {
    const bool continues = line.empty() || line.starts_with(' ') || line.starts_with('\t') || line.starts_with("- ");
    if (!continues || entries.empty()) entries.emplace_back();
    entries.back().append(line) += '\n';
  }
  return entries;
}

std::optional<std::pair<std::string_view, std::string_view>> loose_entry(std::string_view entry) {
  const size_t colon = entry.find(':');
  if (colon >= entry.find('\n') || entry.starts_with('#')) return std::nullopt;
  auto value = trim(entry.substr(colon + 1));
  if (is_one_of(trim(split(value, '\n').front()), {">", ">-", "|", "|-"}))
    value.remove_prefix(std::min(value.find('\n'), value.size()));
  return std::pair(trim(entry.substr(0, colon)), value);
}

}  // namespace cowork
