#include <cctype>

#include "base/unicode.hpp"
#include "codex.hpp"

namespace cowork::codex {
namespace {

/// Starlark's words, quoted texts and signs. Comments and white space are left out.
std::vector<std::string_view> tokens_of(std::string_view text) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<std::string_view> tokens;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    const char first = text.front();
    size_t size = std::max<size_t>(1, static_cast<size_t>(std::ranges::find_if_not(text, is_letter) - text.begin()));
    if (first == '#') size = text.find('\n');
    if (first == '"' || first == '\'') {
      const std::string_view quote = text.substr(0, text.starts_with(std::string(3, first)) ? 3 : 1);
      for (size = quote.size(); size < text.size() && !text.substr(size).starts_with(quote);)
        size += text[size] == '\\' ? 2U : 1U;
      size += quote.size();
    }
    if (first != '#') tokens.push_back(text.substr(0, size));
    text.remove_prefix(std::min(size, text.size()));
  }
  return tokens;
}

bool is_quoted(std::string_view token) { return token.size() >= 2 && (token.front() == '"' || token.front() == '\''); }
std::string_view unquoted(std::string_view token) {
  return is_quoted(token) ? token.substr(1, token.size() - 2) : token;
}

/// Takes a call's tokens one by one, from after its opening bracket.
struct Call {
  std::string_view argument = "pattern";
  std::string_view decision = "allow";
  std::string pattern;
  int depth = 0;

  void take(std::string_view token, std::string_view next) {
    const bool names_an_argument = depth == 0 && next == "=";
    if (names_an_argument) argument = token;
    if (is_one_of(token, {"(", "[", "{"})) ++depth;
    if (is_one_of(token, {")", "]", "}"})) --depth;
    if (names_an_argument || is_one_of(token, {"=", "(", ")", "[", "]", "{", "}"})) return;
    // A decision that is computed may well allow.
    if (argument == "decision" && is_quoted(token))
      decision = unquoted(token) == "forbidden" ? "deny" : unquoted(token) == "prompt" ? "ask" : "allow";
    if (argument == "pattern" && depth + (token == "," ? 0 : 1) > 0)
      pattern += token != "," ? replace_all(unquoted(token), " ", "␣") : depth > 1 ? "|" : " ";
  }
};

}  // namespace

std::vector<PermissionRule> prefix_rules_in(std::string_view text, const Path &file, std::string *rest) {
  std::vector<PermissionRule> rules;
  const auto tokens = tokens_of(require_text(text));
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] != "prefix_rule" || i + 1 == tokens.size() || tokens[i + 1] != "(") {
      if (rest != nullptr) *rest += concat(rest->empty() ? "" : " ", tokens[i]);
      continue;
    }
    const char *start = tokens[i].begin();
    Call call;
    for (i += 2; i < tokens.size() && (call.depth > 0 || tokens[i] != ")"); ++i)
      call.take(tokens[i], i + 1 < tokens.size() ? tokens[i + 1] : "");
    if (call.pattern.ends_with('|')) call.pattern.pop_back();
    const char *end = tokens[std::min(i, tokens.size() - 1)].end();
    rules.push_back({call.decision,
                     replace_all(replace_all(trim(call.pattern), "| ", " "), "  ", " "),
                     {file, "", std::string(start, end)}});
  }
  return rules;
}

}  // namespace cowork::codex
