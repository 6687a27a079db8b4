#pragma once

#include "cli/command.hpp"

namespace cowork {

/// An option's help, with its choices.
std::string option_help(const Option &option);

/// Only the main commands.
std::string short_help(const std::vector<Command> &commands);
std::string overview_help(const std::vector<Command> &commands);

/// `related` are the commands whose names start with this one's.
std::string command_help(const Command &command, const std::vector<Command> &related);

std::string commands_text(const std::vector<Command> &commands);

}  // namespace cowork
