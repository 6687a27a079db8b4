#include "base/masking.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr int deepest_nesting = 8;

bool is_name_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool has_any(std::string_view text, int (*is_kind)(int)) {
  return std::ranges::any_of(text, [&](unsigned char c) { return is_kind(c) != 0; });
}

/// The size of the variable reference or command substitution that `text` starts with; 0 if there is none.
size_t reference_size(std::string_view text) {
  if (text.starts_with('`')) return text.find('`', 1) + 1;
  if (text.starts_with("${") || text.starts_with("{env:") || text.starts_with("{file:")) return text.find('}') + 1;
  if (text.starts_with("$(")) {
    int depth = 0;
    for (size_t i = 1; i < text.size(); ++i) {
      depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
      if (depth == 0) return i + 1;
    }
  }
  if (!text.starts_with('$')) return 0;
  // In a password, what follows a $ is seldom all capitals.
  const std::string_view name(text.begin() + 1, std::find_if_not(text.begin() + 1, text.end(), is_name_letter));
  return has_any(name, std::isupper) && !has_any(name, std::islower) &&
                 std::isdigit(static_cast<unsigned char>(name[0])) == 0
             ? name.size() + 1
             : 0;
}

bool looks_like_a_secret(std::string_view run) {
  constexpr std::array prefixes = {"sk-",    "sk_", "pk_",  "rk_",  "ghp_", "gho_", "ghs_", "ghu_",    "github_pat_",
                                   "glpat-", "xox", "AKIA", "AIza", "eyJ",  "hf_",  "ntn_", "lin_api_"};
  if (run.size() >= 12 &&
      std::ranges::any_of(prefixes, [&](std::string_view prefix) { return run.starts_with(prefix); }))
    return true;
  const bool has_digit = has_any(run, std::isdigit);
  const bool has_upper = has_any(run, std::isupper);
  const bool has_lower = has_any(run, std::islower);
  if (run.size() >= 12 && has_upper && (has_digit || has_lower) &&
      (has_digit ? has_lower || run.size() >= 16 : contains(run, "-"))) {
    // Content-Type and Remove-Item are words.
    const auto parts = split(run, '-');
    const auto is_a_word = [](std::string_view part) {
      return part.size() <= 3 || (!has_any(part.substr(1), std::isupper) && !has_any(part, std::isdigit));
    };
    if (!std::ranges::all_of(parts, is_a_word)) return true;
  }
  const std::string parts = replace_all(run, "_", "-");
  const auto is_random = [](std::string_view part) { return part.size() >= 16 && has_any(part, std::isdigit); };
  const bool is_a_uuid = run.size() == 36 && run.find_first_not_of("0123456789abcdef-") == npos;
  return is_a_uuid || std::ranges::any_of(split(parts, '-'), is_random) ||
         (has_digit && has_lower && run.size() >= 10 && names_a_secret(run));
}

class Masker {
 public:
  explicit Masker(int depth = 0) : depth_(depth) {}

  [[nodiscard]] std::string value(std::string_view written) const {
    if (const size_t path = path_start(written); path != npos && !contains(written, " ") && written.find("://") < 12)
      return url(written.substr(0, path)) + (written.size() > path + 1
                                                 ? '/' + all_but_references(written.substr(path + 1))
                                                 : std::string(written.substr(path)));
    return all_but_references(written);
  }

  [[nodiscard]] std::string text(std::string_view line) const {
    if (depth_ > deepest_nesting) return std::string(secret_mask);
    std::string result;
    std::string_view before;
    while (!line.empty()) {
      const size_t space = std::min(line.find_first_not_of(" \t\r\n"), line.size());
      result += line.substr(0, space);
      line.remove_prefix(space);
      const std::string_view next = line.substr(0, word_size(line));
      result += word(next, before);
      before = next;
      line.remove_prefix(next.size());
    }
    return result;
  }

  /// `before` is the word in front of it.
  [[nodiscard]] std::string word(std::string_view written, std::string_view before) const {
    if (written.size() >= 2 && written.front() == written.back() && contains("\"'", written.substr(0, 1)))
      return concat(written.front(), argument(written.substr(1, written.size() - 2), before), written.back());
    const bool follows_a_name = (before.starts_with('-') && !contains(before, "=") && names_a_secret(before)) ||
                                (before.ends_with(':') && names_a_secret(before)) ||
                                is_one_of(ascii_lower(before), {"bearer", "basic"}) ||
                                (before == "token" && has_any(written, std::isdigit)) ||
                                (is_one_of(before, {"-u", "--user"}) && contains(written, ":"));
    if (follows_a_name && !written.starts_with('-') &&
        !is_one_of(written, {"Bearer", "Basic", "token", "|", "&&", ";"}))
      return all_but_references(written);
    const size_t sign = written.find_first_of("=:");
    const std::string_view name = written.substr(0, sign);
    if (sign != npos && written.substr(sign).starts_with("://")) return url(written);
    if (sign != npos && sign + 1 < written.size() && reference_size(written) == 0) {
      const bool is_a_variable = written[sign] == '=' && has_any(name, std::isupper) && !has_any(name, std::islower) &&
                                 std::ranges::all_of(name, is_name_letter);
      const std::string_view rest = written.substr(sign + 1);
      const bool is_secret = is_a_variable || (names_a_secret(name) && rest != "*)");
      return concat(runs(name), written[sign], is_secret ? quoted_value(rest) : deeper().argument(rest, name));
    }
    return runs(written);
  }

  /// One argument, which may have spaces in it.
  [[nodiscard]] std::string argument(std::string_view written, std::string_view before) const {
    if (depth_ > deepest_nesting) return std::string(secret_mask);
    const size_t colon = written.find(':');
    if (is_one_of(before, {"-H", "--header", "--headers"}) && colon != npos && reference_size(written) == 0)
      return concat(written.substr(0, colon + 1), written.substr(colon + 1).starts_with(' ') ? " " : "",
                    value(trim(written.substr(colon + 1))));
    const size_t space = written.find_first_of(" \t\r\n");
    const bool is_one_value =
        space == npos || (before.starts_with('-') && names_a_secret(before)) ||
        (written.find('=') < space && names_a_secret(written.substr(0, written.find('='))) && before != "-c");
    return is_one_value ? deeper().word(written, before) : deeper().text(written);
  }

 private:
  [[nodiscard]] Masker deeper() const { return Masker(depth_ + 1); }

  static size_t path_start(std::string_view url) {
    const size_t scheme_end = url.find("://");
    if (scheme_end == npos) return npos;
    // A password may hold a slash.
    const size_t at_sign = url.substr(0, url.find_first_of("?#")).rfind('@');
    const bool has_password =
        at_sign != npos && url.find(':', scheme_end + 3) < std::min(at_sign, url.find('/', scheme_end + 3));
    return std::min(url.find_first_of("/?#", has_password ? at_sign : scheme_end + 3), url.size());
  }

  static size_t word_size(std::string_view line) {
    char quote = 0;
    size_t size = 0;
    while (size < line.size() && (quote != 0 || std::isspace(static_cast<unsigned char>(line[size])) == 0)) {
      const char c = line[size];
      if (quote == 0 ? (c == '"' || c == '\'') && line.find(c, size + 1) != npos : c == quote)
        quote = quote == 0 ? c : '\0';
      size += std::max<size_t>(1, reference_size(line.substr(size)));
    }
    return size;
  }

  /// Each stretch between references goes through `literal`.
  template <typename Literal>
  [[nodiscard]] std::string around_references(std::string_view written, const Literal &literal) const {
    std::string result;
    size_t start = 0;
    for (size_t at = 0; at < written.size();) {
      const std::string_view reference = written.substr(at, reference_size(written.substr(at)));
      if (reference.empty()) {
        ++at;
        continue;
      }
      result += literal(written.substr(start, at - start)) + kept_reference(reference);
      start = at += reference.size();
    }
    return result + literal(written.substr(start));
  }

  [[nodiscard]] std::string kept_reference(std::string_view reference) const {
    const size_t opening = reference.starts_with("$(") ? 2 : reference.starts_with('`') ? 1 : 0;
    if (opening > 0)
      return concat(reference.substr(0, opening),
                    deeper().text(reference.substr(opening, reference.size() - opening - 1)), reference.back());
    const size_t fallback = reference.find(":-");
    if (fallback == npos) return std::string(reference);
    return concat(reference.substr(0, fallback + 2),
                  deeper().value(reference.substr(fallback + 2, reference.size() - fallback - 3)), '}');
  }

  [[nodiscard]] std::string all_but_references(std::string_view written) const {
    return around_references(written, [](std::string_view literal) {
      return std::string(is_one_of(literal, {"Bearer ", "Basic "}) || std::ranges::none_of(literal, is_name_letter)
                             ? literal
                             : secret_mask);
    });
  }

  [[nodiscard]] std::string quoted_value(std::string_view written) const {
    const bool is_quoted =
        written.size() >= 2 && written.front() == written.back() && contains("\"'", written.substr(0, 1));
    return is_quoted ? concat(written.front(), value(written.substr(1, written.size() - 2)), written.back())
                     : value(written);
  }

  /// Hides each run of letters, digits, - and _ that looks made up.
  [[nodiscard]] std::string runs(std::string_view written) const {
    return around_references(written, [](std::string_view literal) {
      std::string result;
      while (!literal.empty()) {
        const auto *end =
            std::ranges::find_if_not(literal, [](char c) { return is_name_letter(c) || c == '-' || c == '+'; });
        const std::string_view run(literal.begin(), std::max(end, literal.begin() + 1));
        result += looks_like_a_secret(run) ? secret_mask : run;
        literal.remove_prefix(run.size());
      }
      return result;
    });
  }

  [[nodiscard]] std::string url(std::string_view written) const {
    const size_t path = path_start(written);
    const size_t host = written.find("://") + 3;
    const size_t at_sign = written.substr(0, path).rfind('@');
    std::string result = runs(written.substr(0, host));
    if (at_sign != npos && at_sign >= host) result += all_but_references(written.substr(host, at_sign - host)) + '@';
    const size_t host_start = at_sign != npos && at_sign >= host ? at_sign + 1 : host;
    const size_t query = std::min(written.find_first_of("?#", path), written.size());
    result += concat(written.substr(host_start, path - host_start), runs(written.substr(path, query - path)));
    for (std::string_view rest = written.substr(query); !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find_first_of("&#", 1));
      const size_t name_end = contains(part, "=") ? part.find('=') + 1 : 1;
      result += runs(part.substr(0, name_end)) + all_but_references(part.substr(name_end));
      rest.remove_prefix(part.size());
    }
    return result;
  }

  int depth_;
};

}  // namespace

bool names_a_secret(std::string_view name) {
  std::string lower = ascii_lower(name) + '_';
  std::ranges::replace_if(lower, [](char c) { return !is_name_letter(c); }, '_');
  constexpr std::array endings = {"token_",      "key_",         "secret_", "pass_",          "passwd_",
                                  "password_",   "passphrase_",  "auth_",   "authorization_", "cookie_",
                                  "credential_", "credentials_", "_pat_"};
  return std::ranges::any_of(endings, [&](std::string_view word) { return contains(lower, word); });
}

std::string masked_value(std::string_view value) { return Masker().value(value); }
std::string masked_text(std::string_view text) { return Masker().text(text); }

std::vector<std::string> masked_words(const std::vector<std::string> &words) {
  std::vector<std::string> masked;
  masked.reserve(words.size());
  for (size_t i = 0; i < words.size(); ++i)
    masked.push_back(Masker().argument(words[i], i > 0 ? std::string_view(words[i - 1]) : ""));
  return masked;
}

}  // namespace cowork
