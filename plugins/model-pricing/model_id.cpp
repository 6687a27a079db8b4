#include "model_id.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// `id` less an ending that fits `shape`, in which 9 stands for any digit.
std::string without_ending(const std::string &id, std::string_view shape) {
  if (id.size() <= shape.size()) return id;
  const size_t start = id.size() - shape.size();
  const bool fits = std::ranges::equal(shape, id.substr(start),
                                       [](char want, char c) { return want == '9' ? is_digit(c) : want == c; });
  return fits ? id.substr(0, start) : id;
}

std::string without_date(const std::string &id) {
  for (const auto *shape : {"-20999999", "-2099-99-99", "@20999999", "@default"}) {
    if (std::string shorter = without_ending(id, shape); shorter != id) return shorter;
  }
  return id;
}

/// Claude's versions are written 4.5 at some sellers and 4-5 at others.
std::string with_version_mark(std::string id, char mark) {
  for (size_t i = 1; contains(id, "claude-") && i + 1 < id.size(); ++i) {
    const bool one_digit_follows = is_digit(id[i + 1]) && (i + 2 == id.size() || !is_digit(id[i + 2]));
    if ((id[i] == '.' || id[i] == '-') && is_digit(id[i - 1]) && one_digit_follows) id[i] = mark;
  }
  return id;
}

/// "claude-4-6-opus" is "claude-opus-4-6", as some sellers write it.
std::string with_family_first(const std::string &id) {
  const size_t start = id.find("claude-");
  if (start == std::string::npos) return id;
  const size_t version = start + 7;
  const size_t family = id.find_first_not_of("0123456789.-", version);
  if (family == std::string::npos || family == version || id[family - 1] != '-') return id;
  const size_t end = std::min(id.find_first_not_of("abcdefghijklmnopqrstuvwxyz", family), id.size());
  return concat(id.substr(0, version), id.substr(family, end - family), '-', id.substr(version, family - 1 - version),
                id.substr(end));
}

bool is_short_claude_key(std::string_view id) {
  const auto parts = split(id, '-');
  return parts.size() > 1 && is_one_of(parts[0], {"opus", "sonnet", "haiku", "fable"}) && !parts[1].empty() &&
         is_digit(parts[1][0]);
}

}  // namespace

std::string seller_of(std::string_view provider) {
  static const std::map<std::string_view, std::string_view> sellers = {
      {"amazon-bedrock", "bedrock"}, {"bedrock-converse", "bedrock"},
      {"cohere-chat", "cohere"},     {"dashscope", "alibaba"},
      {"gemini", "google"},          {"kimi", "moonshot"},
      {"moonshotai", "moonshot"},    {"glm", "zai"},
      {"togetherai", "together-ai"}, {"vercel", "vercel-ai-gateway"}};
  const std::string name = replace_all(ascii_lower(trim(provider)), "_", "-");
  if (name == "vertex" || name.starts_with("vertex-ai") || name.starts_with("google-vertex")) return "google-vertex";
  const auto known = sellers.find(name);
  return known == sellers.end() ? name : std::string(known->second);
}

std::string_view provider_prefix(std::string_view id) {
  const size_t end = id.find_first_of("/:");
  return id.substr(0, end == std::string_view::npos ? 0 : end);
}

std::vector<std::string> spellings_of(std::string_view seller, std::string_view id) {
  std::vector<std::string> spellings = {ascii_lower(trim(id))};
  // Each rule adds to all spellings so far, so those that change the least come first.
  const auto rewrite = [&](const auto &rule) {
    for (const std::string &known : std::vector(spellings)) {
      std::string spelling = rule(known);
      if (std::ranges::count(spellings, spelling) == 0) spellings.push_back(std::move(spelling));
    }
  };
  rewrite([](const std::string &s) { return without_ending(s, "[1m]"); });
  rewrite([&](const std::string &s) {
    return !seller.empty() && seller_of(provider_prefix(s)) == seller ? s.substr(provider_prefix(s).size() + 1) : s;
  });
  if (seller == "anthropic") rewrite([](const std::string &s) { return is_short_claude_key(s) ? "claude-" + s : s; });
  if (seller == "google") rewrite([](const std::string &s) { return s.starts_with("models/") ? s.substr(7) : s; });
  if (seller == "bedrock") {
    // The region in front stays: it changes the price.
    rewrite([](const std::string &s) {
      return contains(s, ":foundation-model/") || contains(s, ":inference-profile/") ? s.substr(s.rfind('/') + 1) : s;
    });
    for (const auto *version : {"-v1:0", "-v1"}) {
      rewrite([&](const std::string &s) { return without_ending(s, version); });
      rewrite([&](const std::string &s) { return s + version; });
    }
  }
  rewrite(with_family_first);
  rewrite([](const std::string &s) { return with_version_mark(s, '-'); });
  rewrite([](const std::string &s) { return with_version_mark(s, '.'); });
  rewrite(without_date);
  return spellings;
}

}  // namespace cowork
