#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cowork {

/// The header of a SKILL.md.
struct FrontMatter {
  /// Scalars at the top and one level down ("metadata.category"). A list gives its first item.
  std::map<std::string, std::string, std::less<>> values;
  /// Set if the header is no valid YAML and was read line by line instead.
  std::string yaml_fault;
  /// As in "Fix bug #12", where YAML takes the rest for a comment.
  bool cut_by_comment = false;

  [[nodiscard]] std::string_view operator[](std::string_view key) const {
    const auto found = values.find(key);
    return found == values.end() ? std::string_view() : found->second;
  }
};

/// `file_start` may end anywhere after the header. Throws if there is no usable header.
FrontMatter read_front_matter(std::string_view file_start);

}  // namespace cowork
