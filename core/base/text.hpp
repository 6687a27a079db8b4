#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cowork {

std::string_view trim(std::string_view text);
std::string ascii_lower(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Part by part, so that 1.9 is lower than 1.10. A word is higher than any number.
bool is_lower_version(std::string_view version, std::string_view than);
/// Of version numbers. A release candidate counts as its release, and an unknown release as the latest.
bool is_after(std::string_view release, std::string_view other);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Quoted for a POSIX shell.
inline std::string shell_word(std::string_view text) { return '\'' + replace_all(text, "'", "'\\''") + '\''; }

template <typename Texts>
std::string join(const Texts &texts, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto &text : texts) {
    joined.append(before).append(text);
    before = separator;
  }
  return joined;
}

inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  for (const auto choice : choices) {
    if (choice == text) return true;
  }
  return false;
}

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// The name that `typed` is most likely a typo of, or "" if none is close.
std::string nearest_name(std::string_view typed, const std::vector<std::string> &names);

/// `did you mean "NEAREST"?`, or `otherwise` if no name is close.
std::string suggestion(std::string_view typed, const std::vector<std::string> &names, std::string_view otherwise = {});

/// What `part` gives for each of `items`.
template <typename Items, typename Part>
auto each_of(const Items &items, const Part &part) {
  std::vector<std::decay_t<std::invoke_result_t<Part, decltype(*items.begin())>>> parts;
  parts.reserve(std::size(items));
  for (const auto &item : items) parts.push_back(std::invoke(part, item));
  return parts;
}

}  // namespace cowork
