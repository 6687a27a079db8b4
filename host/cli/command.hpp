#pragma once

#include <functional>

#include "card/setup.hpp"

namespace cowork {

inline constexpr int exit_done = 0;
inline constexpr int exit_said_no = 1;
inline constexpr int exit_cannot_run = 2;

struct Option {
  std::string name;
  std::string value;  // its placeholder in the help; empty for a switch
  std::string help;
  std::vector<std::string> choices;
  bool required = false;
  bool repeatable = false;
};

/// A parsed command line.
struct Invocation {
  GlobalOptions global;
  std::vector<std::string> args;
  Json options = Json::object();
  std::string format;

  [[nodiscard]] bool wants_json() const { return format == "json"; }
};

/// The help and the manual group the commands by the question that they answer.
struct Topic {
  std::string_view id, heading;
};
inline constexpr auto topics = std::to_array<Topic>({
    {"abilities", "What can it do?"},
    {"changes", "What changed?"},
    {"costs", "What will it cost?"},
    {"publishing", "Publishing"},
    {"plugins", "Plugins"},
    {"setup", "Setting up"},
    {"", "From other plugins"},
});

/// One row of the table that parsing, help, completion and the manual all come from.
struct Command {
  std::vector<std::string> words;
  std::string topic;
  /// As the help shows them, which also sets how many there may be: "OLD [NEW]", "[NAME...]", "on|off".
  std::string arguments;
  std::string help, details;
  std::vector<Option> options;
  std::vector<std::string> formats = {"text", "json"};  // the first is the default
  bool takes_cards = false;                             // as its arguments
  bool free_text = false;                               // arguments may start with a dash
  bool background = false;                              // runs until stopped; `serve --live` starts it
  std::function<int(const Invocation &)> run;

  [[nodiscard]] std::string name() const;
  /// Its name, required options and arguments.
  [[nodiscard]] std::string synopsis() const;
  /// Its own options, and those for its formats.
  [[nodiscard]] std::vector<Option> own_options() const;
  /// The words that its first argument may be; empty if it is free.
  [[nodiscard]] std::vector<std::string> argument_choices() const;
};

std::vector<Command> commands_about(const Topic &topic, std::vector<Command> table);

const std::vector<Option> &global_options();

}  // namespace cowork
