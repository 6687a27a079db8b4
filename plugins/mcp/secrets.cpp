#include "secrets.hpp"

#include <Poco/URI.h>

#include <algorithm>
#include <cctype>

#include "base/masking.hpp"
#include "base/secret_signs.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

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
    if (hidden[i] && (i == 0 || !hidden[i - 1])) result += secret_mask;
  }
  return result;
}

/// A plain word or a path can be part of an honest tool name.
bool looks_made_up(std::string_view value) {
  return value.size() >= 8 && !value.starts_with('/') &&
         value.find_first_not_of("abcdefghijklmnopqrstuvwxyz_-") != std::string_view::npos;
}

std::string_view password_in_url(std::string_view value) {
  const size_t start = value.find("://");
  const size_t end = value.rfind('@');
  const size_t colon = start == std::string_view::npos ? start : value.find(':', start + 3);
  return end != std::string_view::npos && colon < end ? value.substr(colon + 1, end - colon - 1) : "";
}

}  // namespace

void Secrets::add(std::string_view value, std::string_view name) {
  const bool surely = names_a_secret(name);
  // A path is what a user needs to see in "cannot find module".
  if (!surely && value.starts_with('/') && value.find_first_of("=:?") == std::string_view::npos) return;
  if (const auto password = password_in_url(value); !password.empty()) add(password, "password");
  if (const auto token = value.substr(value.rfind(' ') + 1); surely && looks_made_up(token))
    credentials_.emplace_back(token);

  const auto keep = [&](std::string_view part, size_t shortest) {
    if (part.size() < shortest) return;
    std::string in_url;
    Poco::URI::encode(std::string(part), "!#$&'()*+,/:;=?@[]", in_url);
    values_.insert(values_.end(), {std::string(part), replace_all(part, "\\", "\\\\"), in_url});
  };
  keep(value, surely ? 1 : 4);
  // Also each part, since "Bearer X" or "--token=X" may come back as X alone.
  for (size_t start = 0; start < value.size();) {
    const size_t end = std::min(value.find_first_of(" \t\r\n=:/?&@,;\"'", start), value.size());
    keep(value.substr(start, end - start), surely ? 3 : 6);
    start = end + 1;
  }
}

std::string Secrets::hide(std::string_view text) const { return masked(text, values_, true); }
std::string Secrets::hide_credentials(std::string_view text) const { return masked(text, credentials_, false); }

}  // namespace cowork
