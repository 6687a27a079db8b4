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

std::vector<Command> commands_about(const Topic &topic, std::vector<Command> table) {
  std::erase_if(table, [&](const Command &command) { return command.topic != topic.id; });
  return table;
}

const std::vector<Option> &global_options() {
  static const std::vector<Option> options = each_of(global_option_table, [](const GlobalOption &row) {
    return Option{.name = std::string(row.name),
                  .value = std::string(row.value),
                  .help = std::string(row.help),
                  .repeatable = row.repeatable};
  });
  return options;
}

}  // namespace cowork
