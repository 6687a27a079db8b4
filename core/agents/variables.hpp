#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "base/error.hpp"

namespace cowork {

/// How one client fills in the variables of a connector's definition.
struct VariableRules {
  enum class Unset : uint8_t { refused, empty, as_written };

  std::vector<std::string> forms;  // as in clients.toml
  Unset unset = Unset::refused;
  Unset unset_in_settings = Unset::refused;               // in env and headers
  std::map<std::string, std::string, std::less<>> fixed;  // the values that the client itself gives to ${NAME}
  Path file_base;  // where a file's relative path starts, if not in the working folder

  /// Those of our own config.
  static VariableRules own() { return {.forms = {"${V}", "${env:V}", "${file:P}", "editor"}}; }
  [[nodiscard]] bool has(std::string_view form) const { return std::ranges::find(forms, form) != forms.end(); }
  bool operator==(const VariableRules &) const = default;
};

/// One variable in a text.
struct Reference {
  enum class Kind : uint8_t { variable, file, editor, unknown /* looks like one, but the client leaves it */ };
  Kind kind;
  std::string_view written, name;
  std::optional<std::string_view> fallback;
};

/// `text` with each reference replaced by what `value_of` gives for it.
std::string replace_references(std::string_view text, const VariableRules &rules,
                               const std::function<std::string(const Reference &)> &value_of);

/// For comparing, never for showing or sending. It fills in only the environment's variables, and leaves unset ones.
std::string with_variables_filled(std::string_view text, const VariableRules &rules);

}  // namespace cowork
