#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace cowork {

/// The header of a SKILL.md.
struct FrontMatter {
  /// Scalars at the top and one level down ("metadata.category"). A list gives its first item.
  std::map<std::string, std::string, std::less<>> values;
  /// All items of the lists at the top.
  std::multimap<std::string, std::string, std::less<>> items;
  /// Every scalar below the top, by all its keys with dots between them.
  std::multimap<std::string, std::string> nested;
  /// Set if the header is no valid YAML and was read line by line instead.
  std::string yaml_fault;
  /// As in "Fix bug #12", where YAML takes the rest for a comment.
  bool cut_by_comment = false;

  [[nodiscard]] std::string_view operator[](std::string_view key) const {
    const auto found = values.find(key);
    return found == values.end() ? std::string_view() : found->second;
  }
  /// A list, or a text with commas between its items.
  [[nodiscard]] std::vector<std::string> list(std::string_view key) const;
};

/// `file_start` may end anywhere after the header. Throws if there is no usable header.
FrontMatter read_front_matter(std::string_view file_start);
/// For an agent to which a header is optional: one that is absent or of no use is empty.
FrontMatter front_matter_or_none(std::string_view file_start);
/// A whole YAML file, in the same form.
FrontMatter read_yaml(const std::string &text);

/// A header with all its structure, for a reader that judges each key. Numbers stay texts.
struct HeaderAndBody {
  Json header;  // empty if there is none
  std::string_view body;
};
/// `text` has plain line ends. Throws if the header refers to other parts of itself, or is past a limit.
HeaderAndBody split_header(std::string_view text);
/// Nothing if it is no YAML.
std::optional<Json> yaml_values(const std::string &text);

}  // namespace cowork
