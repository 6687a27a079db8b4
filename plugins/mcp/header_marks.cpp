#include "header_marks.hpp"

#include <set>

#include "base/text.hpp"

namespace cowork {
namespace {

bool marks_are_sound(JsonView node, bool reached_by_properties, std::set<std::string> &seen) {
  if (const JsonView mark = node["x-mcp-header"]; mark.exists()) {
    const std::string name = ascii_lower(mark.text());
    const bool is_token =
        !name.empty() &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~") == std::string::npos;
    const bool is_simple = is_one_of(node["type"].text(), {"string", "integer", "boolean"});
    if (!reached_by_properties || !is_token || !is_simple || !seen.insert(name).second) return false;
  }
  bool sound = true;
  for (const JsonView item : node.items()) sound = sound && marks_are_sound(item, false, seen);
  for (const auto [key, value] : node.members()) {
    if (key != "properties") {
      sound = sound && marks_are_sound(value, false, seen);
      continue;
    }
    for (const JsonMember property : value.members())
      sound = sound && marks_are_sound(property.value, reached_by_properties, seen);
  }
  return sound;
}

}  // namespace

bool has_sound_header_marks(JsonView definition) {
  std::set<std::string> seen;
  return marks_are_sound(definition["inputSchema"], true, seen);
}

}  // namespace cowork
