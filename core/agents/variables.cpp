#include "agents/variables.hpp"

#include <cctype>

#include "base/environment.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

using enum Reference::Kind;

size_t name_length(std::string_view text) {
  if (text.empty() || std::isdigit(static_cast<unsigned char>(text.front())) != 0) return 0;
  return static_cast<size_t>(
      std::ranges::find_if(text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }) - text.begin());
}

Reference variable_in(std::string_view written, std::string_view inside) {
  const size_t mark = inside.find(":-");
  if (mark == std::string_view::npos) return {variable, written, inside};
  return {variable, written, inside.substr(0, mark), inside.substr(mark + 2)};
}

Reference in_dollar_braces(std::string_view written, const VariableRules &rules) {
  const std::string_view inside = written.substr(2, written.size() - 3);
  const bool is_the_editors =
      inside.starts_with("input:") ||
      is_one_of(inside, {"userHome", "workspaceFolder", "workspaceFolderBasename", "pathSeparator", "/"});
  if (is_the_editors && rules.has("editor")) return {editor, written, inside};
  if (inside.starts_with("file:") && rules.has("${file:P}")) return {file, written, inside.substr(5)};
  if (inside.starts_with("env:") && rules.has("${env:V}")) return variable_in(written, inside.substr(4));
  return rules.has("${V}") ? variable_in(written, inside) : Reference{unknown, written, inside};
}

std::optional<Reference> reference_at(std::string_view text, const VariableRules &rules) {
  if (!text.starts_with('$') && !text.starts_with('{')) return std::nullopt;
  const std::string_view braced = text.substr(0, text.find('}') + 1);
  if (braced.starts_with("${")) return in_dollar_braces(braced, rules);
  if (braced.starts_with("{env:") && rules.has("{env:V}"))
    return Reference{variable, braced, braced.substr(5, braced.size() - 6)};
  if (braced.starts_with("{file:") && rules.has("{file:P}"))
    return Reference{file, braced, braced.substr(6, braced.size() - 7)};
  const size_t length = text.starts_with('$') && rules.has("$V") ? name_length(text.substr(1)) : 0;
  return length > 0 ? std::optional(Reference{variable, text.substr(0, length + 1), text.substr(1, length)})
                    : std::nullopt;
}

}  // namespace

std::string replace_references(std::string_view text, const VariableRules &rules,
                               const std::function<std::string(const Reference &)> &value_of) {
  std::string result;
  while (!text.empty()) {
    const auto reference = reference_at(text, rules);
    if (!reference) {
      result += text.front();
    } else if (const auto fixed = rules.fixed.find(reference->name); fixed != rules.fixed.end()) {
      result += fixed->second;
    } else {
      result += value_of(*reference);
    }
    text.remove_prefix(reference ? reference->written.size() : 1);
  }
  return result;
}

std::string with_variables_filled(std::string_view text, const VariableRules &rules) {
  return replace_references(text, rules, [](const Reference &reference) {
    const std::string value = reference.kind == variable ? environment_variable(std::string(reference.name)) : "";
    return value.empty() ? std::string(reference.fallback.value_or(reference.written)) : value;
  });
}

}  // namespace cowork
