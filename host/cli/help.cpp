#include "cli/help.hpp"

#include <Poco/Util/HelpFormatter.h>
#include <Poco/Util/OptionSet.h>

#include <map>
#include <sstream>

#include "base/text.hpp"
#include "base/wording.hpp"

namespace cowork {
namespace {

constexpr std::string_view purpose =
    "Tells what an AI agent can do, which of its tools can destroy things, and what a task will cost.";

std::string options_text(const std::vector<Option> &options) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(options.size());
  for (const Option &option : options)
    rows.push_back({concat("--", option.name, ' ', option.value), option_help(option)});
  return table_text(rows, "  ");
}

std::string usage_text(const std::string &synopsis, const std::string &about) {
  const Poco::Util::OptionSet none;
  Poco::Util::HelpFormatter formatter(none);
  formatter.setWidth(100);
  formatter.setCommand("cowork-host");
  formatter.setUsage(synopsis + " [OPTIONS]");
  formatter.setHeader(about);
  std::ostringstream text;
  formatter.format(text);
  return concat(replace_all(trim(text.str()), " \n", "\n"), '\n');
}

std::vector<std::string> row_of(const Command &command) { return {command.synopsis(), command.help}; }

/// The first `most` commands of each topic, under its heading.
std::string topics_text(const std::vector<Command> &commands, size_t most) {
  std::vector<std::vector<std::string>> rows;
  std::map<size_t, std::string_view> headings;  // by the row that follows
  for (const Topic &topic : topics) {
    auto about = commands_about(topic, commands);
    about.resize(std::min(about.size(), most));
    if (!about.empty()) headings[rows.size()] = topic.heading;
    std::ranges::transform(about, std::back_inserter(rows), row_of);
  }
  // One table, so that all topics line up.
  const std::string table = table_text(rows, "  ");
  const auto lines = split(table, '\n');
  std::string text;
  for (size_t row = 0; row < rows.size(); ++row) {
    if (headings.contains(row)) text += concat('\n', headings[row], '\n');
    text += concat(lines[row], '\n');
  }
  return text;
}

}  // namespace

std::string option_help(const Option &option) {
  return option.choices.empty() ? option.help : concat(option.help, " (", join(option.choices, ", "), ')');
}

std::string commands_text(const std::vector<Command> &commands) { return table_text(each_of(commands, row_of), "  "); }

std::string short_help(const std::vector<Command> &commands) {
  return concat(
      usage_text("COMMAND", std::string(purpose)), topics_text(commands, 2),
      "\n`cowork-host --help` has every command and option, and `cowork-host COMMAND --help` explains one.\n");
}

std::string overview_help(const std::vector<Command> &commands) {
  return concat(usage_text("COMMAND", std::string(purpose)), topics_text(commands, SIZE_MAX),
                "\nOptions for every command:\n", options_text(global_options()),
                "\nExit status: 0 done, 1 a check said no, 2 could not run.\n");
}

std::string command_help(const Command &command, const std::vector<Command> &related) {
  const std::string_view cards =
      command.takes_cards ? "A card is a file, - for standard input, or an http(s) URL. " : "";
  std::string text = usage_text(command.synopsis(), concat(command.help, ". ", cards, command.details));
  if (!related.empty()) text += "\nRelated commands:\n" + commands_text(related);
  if (const auto options = command.own_options(); !options.empty()) text += "\nOptions:\n" + options_text(options);
  return text + "\nOptions for every command:\n" + options_text(global_options());
}

}  // namespace cowork
