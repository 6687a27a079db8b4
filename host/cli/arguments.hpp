#pragma once

#include "cli/command.hpp"

namespace cowork {

/// A command line as one command would read it. Which words are options' values, and so which
/// are the command's name, depends on the command.
class Arguments {
 public:
  Arguments(const std::vector<std::string> &line, const Command &command);

  [[nodiscard]] bool names_the_command() const;
  [[nodiscard]] bool has(std::string_view option) const;
  [[nodiscard]] bool has_unknown_option() const;
  [[nodiscard]] const std::vector<std::string> &words() const { return words_; }
  [[nodiscard]] Places places() const;

  /// Throws at anything that the command does not take.
  [[nodiscard]] Invocation invocation() const;

 private:
  struct Given {
    std::string name;
    std::optional<std::string> value;
  };
  [[nodiscard]] const Option *option_named(std::string_view name) const;
  [[nodiscard]] std::string nearest_option(std::string_view name) const;
  [[nodiscard]] Json checked_options() const;
  void check_count(const std::vector<std::string> &args) const;

  const Command &command_;
  std::vector<Option> options_;
  std::vector<std::string> words_;
  std::vector<Given> given_;
};

}  // namespace cowork
