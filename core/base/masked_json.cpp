#include "base/masked_json.hpp"

#include <algorithm>
#include <array>

#include "base/masking.hpp"
#include "base/secret_signs.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

bool holds_variables(std::string_view key) {
  return is_one_of(key, {"env", "environment", "set", "query_params"}) ||
         (ascii_lower(key).ends_with("headers") && key != "env_http_headers");
}

/// What names a variable, or is a command that fetches a secret, is none itself.
bool holds_a_secret(std::string_view key) {
  const std::string lower = ascii_lower(key);
  const bool only_leads_to_one =
      std::ranges::any_of(std::array{"helper", "refresh", "export", "env_var", "env_key", "env_vars", "envvars"},
                          [&](std::string_view ending) { return lower.ends_with(ending); });
  return !only_leads_to_one && names_a_secret(lower);
}

Json all_masked(JsonView value) {
  if (value.is_string()) return masked_value(value.text());
  return value.number() ? Json(secret_mask) : with_each_part(value, all_masked);
}

}  // namespace

Json masked_json(JsonView value) {
  if (value.is_string()) return masked_text(value.text());
  if (value.is_array() && value.strings().size() == value.size()) return masked_words(value.strings());
  if (!value.is_object()) return with_each_part(value, masked_json);
  Json result = Json::object();
  for (const auto [key, member] : value.members())
    result.add(key,
               holds_variables(key) || holds_a_secret(key) || key == "key" ? all_masked(member) : masked_json(member));
  return result;
}

Json masked_setting(JsonView value, std::span<const std::string_view> keys, bool is_unknown) {
  const bool may_be_secret =
      is_unknown || std::ranges::any_of(keys, holds_variables) || holds_a_secret(keys.back()) || keys.back() == "key";
  return may_be_secret ? all_masked(value) : masked_json(value);
}

}  // namespace cowork
