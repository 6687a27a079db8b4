#include "base/text.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace cowork {
namespace {

char lowered(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Two swapped neighbours count as one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 0; i < a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i + 1;
    for (size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({row[j] + 1, above[j + 1] + 1, above[j] + (a[i] == b[j] ? 0 : 1)});
      const bool swapped = i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j];
      if (swapped) row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lowered);
  return lower;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lowered, lowered);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

bool is_lower_version(std::string_view version, std::string_view than) {
  // Of two numbers, the longer is the higher.
  const auto rank = [](std::string_view part) {
    const size_t digits = std::min(part.find_first_not_of("0123456789"), part.size());
    return std::pair(digits == 0 ? SIZE_MAX : digits, part);
  };
  return each_of(split(version, '.'), rank) < each_of(split(than, '.'), rank);
}

bool is_after(std::string_view release, std::string_view other) {
  const auto plain = [](std::string_view version) { return version.substr(0, version.find_first_of("-+")); };
  return release.empty() || other.empty() || is_lower_version(plain(other), plain(release));
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string nearest_name(std::string_view typed, const std::vector<std::string> &names) {
  const std::string lower = ascii_lower(typed.substr(0, 100));
  std::string nearest;
  size_t best = std::max<size_t>(lower.size() > 3 ? 2 : 1, lower.size() / 3) + 1;
  for (const std::string &name : names) {
    const std::string candidate = ascii_lower(name);
    const bool shortened = lower.size() >= 3 && candidate.starts_with(lower) && candidate != lower;
    const size_t distance = shortened ? 1 : edit_distance(lower, candidate);
    if (distance >= best) continue;
    best = distance;
    nearest = name;
  }
  return nearest;
}

std::string suggestion(std::string_view typed, const std::vector<std::string> &names, std::string_view otherwise) {
  const std::string nearest = nearest_name(typed, names);
  return nearest.empty() ? std::string(otherwise) : "did you mean \"" + nearest + "\"?";
}

}  // namespace cowork
