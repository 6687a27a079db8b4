#include "base/toml.hpp"

// Some typos trip toml++'s assertions, or with NDEBUG its assumptions.
// With neither, it goes on to report them.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

#include <sstream>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"

namespace cowork {
namespace {

Json to_json(const toml::node &node, const std::string &pointer, int depth, Lines *lines) {
  const auto line = node.source().begin.line;
  if (depth > limits::json_depth) {
    throw Error("line ", line, ": it is nested deeper than the limit of ", limits::json_depth);
  }
  if (lines != nullptr) lines->emplace(pointer, line);
  const auto below = [&](std::string_view key) { return lines != nullptr ? json_pointer(pointer, key) : ""; };

  if (const auto *table = node.as_table()) {
    Json object = Json::object();
    for (const auto &[key, value] : *table) object.add(key.str(), to_json(value, below(key.str()), depth + 1, lines));
    return object;
  }
  if (const auto *items = node.as_array()) {
    Json array = Json::array();
    for (const auto &item : *items) array.push(to_json(item, below(concat(array.size())), depth + 1, lines));
    return array;
  }
  if (const auto *text = node.as_string()) return text->get();
  if (const auto *flag = node.as_boolean()) return flag->get();
  if (const auto *whole = node.as_integer()) return whole->get();
  if (const auto *real = node.as_floating_point()) return real->get();
  std::ostringstream date;
  date << toml::node_view<const toml::node>(node);
  return date.str();
}

/// toml++ quotes what it saw, which may be part of a secret that lacks its quotes.
std::string fault_of(const toml::parse_error &error, std::string_view line) {
  if (contains(line, "“") || contains(line, "”") || contains(line, "‘")) return "TOML needs straight quotes";
  if (contains(line, "\xC2\xA0")) return "the line has a no-break space; type a plain one";
  const std::string_view description = error.description();
  const std::string fault(description.substr(0, description.find(", saw ")));
  if (contains(fault, "escape sequence") || contains(fault, "unicode scalar")) {
    return "a backslash starts an escape inside double quotes; use single quotes or forward slashes";
  }
  for (const auto *value : {"value:", "boolean:", "floating-point:", "integer:"}) {
    if (contains(fault, concat("parsing ", value))) return "this is no number, true or false; text needs quotes";
  }
  return replace_all(fault, "Error while parsing", "in this");
}

}  // namespace

Json parse_toml(std::string_view text, Lines *lines) {
  text = require_text(text);
  const auto rows = split(text, '\n');
  for (size_t i = 0; i < rows.size(); ++i) {
    // toml++ overflows the stack on a key with very many dots.
    if (rows[i].size() <= limits::toml_line_bytes) continue;
    throw Error("line ", i + 1, " is longer than the limit of ", size_text(limits::toml_line_bytes),
                Remedy("break it up"));
  }
  try {
    return to_json(toml::parse(text), "", 0, lines);
  } catch (const toml::parse_error &error) {
    const auto place = error.source().begin;
    throw Error("not valid TOML at line ", place.line, ", column ", place.column, ": ",
                fault_of(error, rows[std::min<size_t>(place.line - 1, rows.size() - 1)]));
  }
}

}  // namespace cowork
