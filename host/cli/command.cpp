#include "cli/command.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cowork {

std::string Command::name() const { return join(words, " "); }

std::string Command::synopsis() const {
  std::string text = name();
  for (const Option &option : options) {
    if (option.required) text += concat(" --", option.name, option.value.empty() ? "" : " ", option.value);
  }
  return arguments.empty() ? text : concat(text, ' ', arguments);
}

std::vector<Option> Command::own_options() const {
  std::vector<Option> all = options;
  if (!formats.empty())
    all.push_back({"format", "FORMAT", "The output's form; " + formats.front() + " by default", formats});
  if (std::ranges::count(formats, "json") > 0) all.push_back({"json", "", "The same as --format json"});
  return all;
}

std::vector<std::string> Command::argument_choices() const {
  if (!contains(arguments, "|") || contains(arguments, " ") || contains(arguments, "[")) return {};
  const auto choices = split(arguments, '|');
  return {choices.begin(), choices.end()};
}

const std::vector<Option> &global_options() {
  static const std::vector<Option> options = {
      {"user-data-dir", "DIR", "CoWork's data folder, or any folder with skills/ and a config"},
      {"profile", "ID", "A named CoWork profile in that folder"},
      {"cowork-dir", "DIR", "CoWork's installation; found from `cowork` on PATH by default"},
      {"config", "FILE", "Instead of cowork-host/config.toml in the profile"},
      {"state-dir", "DIR", "Instead of cowork-host/state in the profile"},
      {.name = "plugin-dir", .value = "DIR", .help = "Another folder of plugins; may be repeated", .repeatable = true},
      {"strict", "", "Exit 1 if there was a warning"},
      {"help", "", "Show help"},
      {"version", "", "Show the version"}};
  return options;
}

}  // namespace cowork
