#include "base/secret_signs.hpp"

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cowork {

bool names_a_secret(std::string_view name) {
  std::string lower = concat('_', ascii_lower(name), '_');
  std::ranges::replace_if(lower, [](char c) { return !is_name_letter(c); }, '_');
  constexpr std::array endings = {"token_",      "key_",         "secret_", "pass_",          "passwd_",
                                  "password_",   "passphrase_",  "auth_",   "authorization_", "cookie_",
                                  "credential_", "credentials_", "_pat_",   "pwd_",           "_pw_"};
  return std::ranges::any_of(endings, [&](std::string_view word) { return contains(lower, word); });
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
  const bool is_a_uuid = run.size() == 36 && run.find_first_not_of("0123456789abcdef-") == std::string_view::npos;
  return is_a_uuid || std::ranges::any_of(split(parts, '-'), is_random) ||
         (has_digit && has_lower && run.size() >= 10 && names_a_secret(run));
}

}  // namespace cowork
