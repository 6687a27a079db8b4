#include "cli/help.hpp"

#include <Poco/Util/HelpFormatter.h>
#include <Poco/Util/OptionSet.h>

#include <sstream>

#include "base/text.hpp"
#include "base/wording.hpp"

namespace cowork {
namespace {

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

}  // namespace

std::string option_help(const Option &option) {
  return option.choices.empty() ? option.help : concat(option.help, " (", join(option.choices, ", "), ')');
}

std::string commands_text(const std::vector<Command> &commands) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(commands.size());
  for (const Command &command : commands) rows.push_back({command.synopsis(), command.help});
  return table_text(rows, "  ");
}

std::string overview_help(const std::vector<Command> &commands) {
  return concat(
      usage_text("COMMAND",
                 "Tells what an AI agent can do, which of its tools can destroy things, and what a task will cost."),
      "\nCommands:\n", commands_text(commands), "\nOptions for every command:\n", options_text(global_options()),
      "\nExit status: 0 done, 1 a check said no, 2 could not run.\n");
}

std::string command_help(const Command &command, const std::vector<Command> &related) {
  std::string text = usage_text(command.synopsis(), concat(command.help, ". ", command.details));
  if (!related.empty()) text += "\nRelated commands:\n" + commands_text(related);
  if (const auto options = command.own_options(); !options.empty()) text += "\nOptions:\n" + options_text(options);
  return text + "\nOptions for every command:\n" + options_text(global_options());
}

}  // namespace cowork
