#include "base/masking.hpp"

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "base/secret_signs.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr int deepest_nesting = 64;
constexpr size_t longest_reference = 2000;

/// The size of the variable reference or command substitution that `text` starts with; 0 if there is none.
size_t reference_size(std::string_view text) {
  text = text.substr(0, longest_reference);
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

/// The start of `text` that is made of references and of characters that `fits`.
template <typename Fits>
std::string_view leading(std::string_view text, const Fits &fits) {
  size_t size = 0;
  while (size < text.size()) {
    const size_t reference = reference_size(text.substr(size));
    if (reference == 0 && !fits(text[size])) break;
    size += std::max<size_t>(reference, 1);
  }
  return text.substr(0, size);
}

std::string_view up_to_any_of(std::string_view text, std::string_view ends) {
  return leading(text, [&](char c) { return ends.find(c) == npos; });
}

/// With its port.
std::string_view leading_host(std::string_view text) {
  const size_t name = text.starts_with('[') ? text.find(']') + 1 : leading(text, [](char c) {
                                                                     return is_name_letter(c) || c == '.' || c == '-' ||
                                                                            static_cast<unsigned char>(c) > 127;
                                                                   }).size();
  const size_t port = text.substr(name).starts_with(':')
                          ? leading(text.substr(name + 1), [](char c) { return c >= '0' && c <= '9'; }).size()
                          : 0;
  return text.substr(0, name + (port > 0 ? port + 1 : 0));
}

/// A text with :// in it. The parts add up to the whole.
struct Url {
  std::string_view scheme, user, host, rest;

  explicit Url(std::string_view written) : scheme(written.substr(0, written.find("://") + 3)) {
    written.remove_prefix(scheme.size());
    const std::string_view after_host = written.substr(leading_host(written).size());
    // An @ further on must not pass for the end of a password, or it would hide the real host.
    if (!after_host.empty() && !contains("/?#\\\"';", after_host.substr(0, 1))) {
      const size_t at_sign = up_to_any_of(written, "/?#\\\"").rfind('@');
      // People leave the slashes in a password unescaped.
      user = written.substr(0, (at_sign != npos ? at_sign : up_to_any_of(written, "\"").rfind('@')) + 1);
    }
    host = leading_host(written.substr(user.size()));
    rest = written.substr(user.size() + host.size());
  }
};

/// As in PASSWORD@tcp(db) and PASSWORD@db:3306, and not in a package's NAME@VERSION.
bool is_password_and_host(std::string_view text) {
  if (!contains(text, "@")) return false;
  const std::string_view place = text.substr(text.rfind('@') + 1);
  const std::string_view host = leading_host(place);
  const std::string_view after = place.substr(host.size());
  return after.starts_with('(') || (contains(host, ":") && (after.empty() || after.starts_with('/')));
}

bool ends_in_a_variables_name(std::string_view text) {
  const std::string_view name(std::find_if_not(text.rbegin(), text.rend(), is_name_letter).base(), text.end());
  const bool is_an_option = text.starts_with('-');
  return !is_an_option && has_any(name, std::isupper) && !has_any(name, std::islower);
}

/// Follows the words of a command, to tell which option a word is the value of.
class OptionTracker {
 public:
  struct Word {
    std::string_view option;  // if it is written in one with its value
    std::string_view value;
    std::string_view before;  // the option, or else the word in front
  };

  Word take(std::string_view word) {
    Word taken{"", word, before_};
    if (word == "\\") return taken;
    before_ = word;
    if (!password_option_.empty() && word.starts_with(password_option_)) {
      if (word == password_option_) {
        before_ = "--password";
      } else {
        taken = {password_option_, word.substr(2), "--password"};
      }
      password_option_ = "";
    } else if (word.size() > 2 && is_one_of(word.substr(0, 2), {"-H", "-u"}) && contains(word, ":")) {
      taken = {word.substr(0, 2), word.substr(2), word.substr(0, 2)};
    } else if (word.starts_with("--header=") || word.starts_with("--user=")) {
      const size_t sign = word.find('=');
      taken = {word.substr(0, sign + 1), word.substr(sign + 1), word.substr(0, sign)};
    }
    if (is_one_of(word, {"|", "&&", ";"})) password_option_ = "";
    for (const auto &[program, option] : password_options) {
      if (word.substr(word.find_last_of("/(") + 1) == program) password_option_ = option;
    }
    return taken;
  }

 private:
  static constexpr auto password_options =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"mysql", "-p"},
                                                                    {"mysqladmin", "-p"},
                                                                    {"mysqldump", "-p"},
                                                                    {"mariadb", "-p"},
                                                                    {"mongosh", "-p"},
                                                                    {"sshpass", "-p"},
                                                                    {"login", "-p"},
                                                                    {"redis-cli", "-a"},
                                                                    {"sqlcmd", "-P"}});

  std::string_view before_, password_option_;
};

class Masker {
 public:
  explicit Masker(int depth = 0) : depth_(depth) {}

  [[nodiscard]] std::string value(std::string_view written) const {
    const size_t scheme_end = written.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+:");
    if (scheme_end > 20 || scheme_end < 2 || !written.substr(scheme_end - 1).starts_with("://") ||
        contains(written, " "))
      return all_but_references(written);
    const Url parts(written);
    const size_t sign = parts.rest.starts_with('/') ? 1 : 0;
    return concat(up_to_the_host(parts), parts.rest.substr(0, sign), all_but_references(parts.rest.substr(sign)));
  }

  [[nodiscard]] std::string text(std::string_view line) const {
    if (depth_ > deepest_nesting) return std::string(secret_mask);
    std::string result;
    OptionTracker options;
    while (!line.empty()) {
      const size_t space = std::min(line.find_first_not_of(" \t\r\n"), line.size());
      result += line.substr(0, space);
      line.remove_prefix(space);
      const std::string_view next = line.substr(0, word_size(line));
      const auto [option, its_value, before] = options.take(next);
      result.append(option) += word(its_value, before);
      line.remove_prefix(next.size());
    }
    return result;
  }

  /// `before` is the word in front of it.
  [[nodiscard]] std::string word(std::string_view written, std::string_view before) const {
    if (is_quoted(written))
      return concat(written.front(), argument(written.substr(1, written.size() - 2), before), written.back());
    const bool follows_a_name =
        (before.starts_with('-') && !contains(before, "=") && names_a_secret(before)) ||
        (before.ends_with(':') && names_a_secret(before)) || is_one_of(ascii_lower(before), {"bearer", "basic"}) ||
        (before == "token" && has_any(written, std::isdigit)) ||
        (is_one_of(before, {"-u", "--user"}) && contains(written, ":")) || (before == "-b" && contains(written, "="));
    if (follows_a_name && !written.starts_with('-') &&
        !is_one_of(written, {"Bearer", "Basic", "token", "|", "&&", ";", "\\"}))
      return all_but_references(written);
    const size_t sign = written.find_first_of("=:");
    const std::string_view name = written.substr(0, sign);
    if (sign != npos && written.substr(sign).starts_with("://")) return url(written);
    if (sign == npos || sign + 1 == written.size() || reference_size(written) > 0) return runs(written);
    const std::string_view rest = written.substr(sign + 1);
    if ((written[sign] == '=' && ends_in_a_variables_name(name)) || (names_a_secret(name) && rest != "*)"))
      return concat(runs(name), written[sign], quoted_value(rest));
    if (written[sign] == ':' && !contains(rest, "://") && is_password_and_host(rest)) {
      const size_t at_sign = rest.rfind('@');
      return concat(runs(name), ':', all_but_references(rest.substr(0, at_sign)),
                    deeper().argument(rest.substr(at_sign), ""));
    }
    return concat(runs(name), written[sign], deeper().argument(rest, name));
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

  static bool is_quoted(std::string_view written) {
    return written.size() >= 2 && written.front() == written.back() && contains("\"'", written.substr(0, 1));
  }

  static size_t word_size(std::string_view line) {
    char quote = 0;
    size_t size = 0;
    while (size < line.size() && (quote != 0 || !contains(" \t\r\n", line.substr(size, 1)))) {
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
    return is_quoted(written) ? concat(written.front(), value(written.substr(1, written.size() - 2)), written.back())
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

  [[nodiscard]] std::string up_to_the_host(const Url &parts) const {
    const std::string user =
        parts.user.empty() ? "" : all_but_references(parts.user.substr(0, parts.user.size() - 1)) + '@';
    return concat(runs(parts.scheme), user, parts.host);
  }

  [[nodiscard]] std::string url(std::string_view written) const {
    const Url parts(written);
    const std::string_view path = parts.rest.starts_with('/') ? up_to_any_of(parts.rest, "?#;,\"'") : "";
    std::string result = up_to_the_host(parts) + runs(path);
    std::string_view rest = parts.rest.substr(path.size());
    // The URL may be one field of a connection string or of JSON.
    if (!rest.starts_with('?') && !rest.starts_with('#')) return result + deeper().argument(rest, "");
    while (!rest.empty()) {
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

std::string masked_value(std::string_view value) { return Masker().value(value); }
std::string masked_text(std::string_view text) { return Masker().text(text); }

std::vector<std::string> masked_words(const std::vector<std::string> &words) {
  std::vector<std::string> masked;
  masked.reserve(words.size());
  OptionTracker options;
  for (const std::string &word : words) {
    const auto [option, value, before] = options.take(word);
    masked.push_back(concat(option, Masker().argument(value, before)));
  }
  return masked;
}

}  // namespace cowork
