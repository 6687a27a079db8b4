#include "secrets.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace cowork {
namespace {

constexpr std::string_view mask = "***";

/// Marks first and replaces after, so that overlapping values leave no remainder.
std::string masked(std::string_view text, const std::vector<std::string> &values, bool also_tokens) {
  std::vector<bool> hidden(text.size());
  const auto mark = [&](size_t start, size_t size) {
    std::fill_n(hidden.begin() + static_cast<std::ptrdiff_t>(start), size, true);
  };
  for (const std::string &value : values) {
    for (size_t at = text.find(value); at != std::string_view::npos; at = text.find(value, at + 1))
      mark(at, value.size());
  }
  // A server may repeat a secret in another encoding.
  for (size_t start = 0; also_tokens && start < text.size(); ++start) {
    const auto rest = text.substr(start);
    const auto end = std::ranges::find_if(
        rest, [](unsigned char c) { return std::isalnum(c) == 0 && c != '%' && c != '+' && c != '='; });
    const auto size = static_cast<size_t>(end - rest.begin());
    if (size >= 16 && rest.find_first_of("0123456789") < size) mark(start, size);
    start += size;
  }
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!hidden[i]) result += text[i];
    if (hidden[i] && (i == 0 || !hidden[i - 1])) result += mask;
  }
  return result;
}

}  // namespace

void Secrets::add(std::string_view value, std::string_view name) {
  const std::string lower = ascii_lower(name);
  const bool surely = std::ranges::any_of(
      std::initializer_list<std::string_view>{"token", "key", "secret", "pass", "auth", "cookie", "credential"},
      [&](std::string_view word) { return contains(lower, word); });
  // Also each part, since "Bearer X" or "--token=X" may come back as X alone.
  const auto keep = [&](std::string_view part, size_t shortest) {
    if (part.size() >= shortest) values_.emplace_back(part);
    if (surely && part.size() >= 8) credentials_.emplace_back(part);
  };
  keep(value, surely ? 1 : 4);
  for (size_t start = 0; start < value.size();) {
    const size_t end = std::min(value.find_first_of(" \t\r\n=:/?&@,;\"'", start), value.size());
    keep(value.substr(start, end - start), surely ? 3 : 6);
    start = end + 1;
  }
}

std::string Secrets::hide(std::string_view text) const { return masked(text, values_, true); }
std::string Secrets::hide_credentials(std::string_view text) const { return masked(text, credentials_, false); }

}  // namespace cowork
