#pragma once

#include "cli/command.hpp"

namespace cowork {

/// A command line as one command would read it. Which words are options' values, and so which
/// are the command's name, depends on the command.
struct Arguments {
  std::vector<std::string> words;
  Json options = Json::object();
  GlobalOptions global;
  std::string fault;  // the first mistake; reading goes on past it, to find the command and its help
  bool has_unknown_option = false;

  [[nodiscard]] bool has(std::string_view option) const { return options[option].exists(); }
};

Arguments parse_arguments(const std::vector<std::string> &line, const Command &command);

/// Throws at anything that the command does not take.
Invocation invocation_of(Arguments arguments, const Command &command);

}  // namespace cowork
