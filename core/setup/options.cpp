#include "setup/options.hpp"

#include "base/environment.hpp"
#include "base/text.hpp"

namespace cowork {

void GlobalOptions::add(std::string_view name, std::string value) {
  const auto *row = std::ranges::find(global_option_table, name, &GlobalOption::name);
  if (row != global_option_table.end()) given_[row->name].push_back(std::move(value));
}

std::string GlobalOptions::value(Name option) const {
  if (const auto given = values(option); !given.empty()) return given.back();
  for (const std::string_view variable : split(option.row.variables, ' ')) {
    if (std::string value(trim(environment_variable(std::string(variable)))); !value.empty()) return value;
  }
  return {};
}

std::vector<std::string> GlobalOptions::values(Name option) const {
  const auto found = given_.find(option.row.name);
  return found == given_.end() ? std::vector<std::string>() : found->second;
}

std::vector<std::string> GlobalOptions::as_arguments() const {
  std::vector<std::string> arguments;
  for (const auto &[name, values] : given_) {
    for (const std::string &value : values) arguments.push_back(concat("--", name, '=', value));
  }
  return arguments;
}

}  // namespace cowork
