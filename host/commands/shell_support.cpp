// The completion scripts and the manual page, from the command table.
#include <map>
#include <set>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/plugin_commands.hpp"
#include "commands/commands.hpp"
#include "embedded/completion_bash.hpp"
#include "embedded/completion_fish.hpp"
#include "embedded/completion_zsh.hpp"
#include "embedded/manual.hpp"

namespace cowork {
namespace {

/// The same on every machine: no profile and no third party has a say.
std::vector<Command> shipped_commands() {
  std::vector<Command> table = host_commands();
  add_bundled_commands(std::make_shared<const Setup>(bare_setup()), table);
  return table;
}

/// Lines of "KEY:WORD WORD...", which each shell's script looks up. A key is the words so far, and
/// may end in an option. Its words are what can come next; @ stands for a file name.
std::string completion_table() {
  std::map<std::string, std::set<std::string>> next;
  const auto add_options = [&](const std::string &key, const std::vector<Option> &options) {
    for (const Option &option : options) {
      next[key].insert("--" + option.name);
      if (option.value.empty()) continue;
      auto &values = next[concat(key, " --", option.name)];
      values.insert(option.choices.begin(), option.choices.end());
      if (is_one_of(option.value, {"FILE", "DIR"})) values.insert("@");
    }
  };
  for (const Command &command : shipped_commands()) {
    std::string key = "cowork-host";
    for (const std::string &word : command.words) {
      add_options(key, global_options());
      next[key].insert(word);
      key += ' ' + word;
    }
    add_options(key, global_options());
    add_options(key, command.own_options());
    for (const std::string &choice : command.argument_choices()) next[key].insert(choice);
    if (command.takes_cards || command.arguments == "FILE") next[key].insert("@");
  }
  std::string table;
  for (const auto &[key, words] : next) table += concat(key, ':', join(words, " "), '\n');
  return table;
}

std::string roff(std::string_view text) { return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"); }

std::string roff_options(const std::vector<Option> &options) {
  std::string text;
  for (const Option &option : options) {
    text += concat(".TP\n\\fB", roff("--" + option.name), "\\fR \\fI", option.value, "\\fR\n",
                   roff(option_help(option)), ".\n");
  }
  return text;
}

std::string roff_command(const Command &command) {
  std::string text =
      concat(".SS ", roff(command.synopsis()), '\n', roff(trim(concat(command.help, ". ", command.details))), '\n');
  if (command.formats.size() > 1) text += concat("Formats: ", join(command.formats, ", "), ".\n");
  return text + roff_options(command.options);
}

}  // namespace

int print_completion(const Invocation &invocation) {
  const std::map<std::string, std::string_view> scripts = {
      {"bash", embedded::completion_bash}, {"zsh", embedded::completion_zsh}, {"fish", embedded::completion_fish}};
  console::print(replace_all(scripts.at(invocation.args.front()), "{{table}}", completion_table()));
  return exit_done;
}

int print_manual(const Invocation & /*invocation*/) {
  std::string commands;
  const auto table = shipped_commands();
  for (const Topic &topic : topics) {
    const auto about = commands_about(topic, table);
    if (!about.empty()) commands += concat(".SH ", topic.heading, '\n', join(each_of(about, roff_command), ""));
  }
  std::string variables;
  for (const GlobalOption &option : global_option_table) {
    if (option.variables.empty()) continue;
    variables += concat(".TP\n\\fB", replace_all(option.variables, " ", "\\fR, \\fB"), "\\fR\n",
                        roff(concat("Used if --", option.name, " is not given.")), '\n');
  }
  std::string page = replace_all(embedded::manual, "{{commands}}\n", commands);
  page = replace_all(page, "{{options}}\n", roff_options(global_options()));
  console::print(replace_all(page, "{{variables}}\n", variables));
  return exit_done;
}

}  // namespace cowork
