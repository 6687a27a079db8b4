#include "cli/dispatch.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/plugin_commands.hpp"
#include "commands/commands.hpp"

namespace cowork {
namespace {

const Command *named_command(const std::vector<std::string> &line, const std::vector<Command> &table) {
  const Command *longest = nullptr;
  for (const Command &command : table) {
    if (std::ranges::count(line, command.words.back()) == 0) continue;
    const auto words = parse_arguments(line, command).words;
    if (std::ranges::mismatch(command.words, words).in1 != command.words.end()) continue;
    if (longest == nullptr || command.words.size() > longest->words.size()) longest = &command;
  }
  return longest;
}

std::vector<Command> commands_under(const std::string &name, const std::vector<Command> &table) {
  std::vector<Command> under;
  std::ranges::copy_if(table, std::back_inserter(under),
                       [&](const Command &command) { return command.name().starts_with(name + ' '); });
  return under;
}

/// For a word that is missing or out of place. Empty if no command has any of them.
std::string sharing_most_words(const std::vector<std::string> &words, const std::vector<Command> &table) {
  const auto shared = [&](const Command &command) {
    return std::ranges::count_if(command.words, [&](const auto &word) { return std::ranges::count(words, word) > 0; });
  };
  const Command &best = *std::ranges::max_element(table, {}, shared);
  return shared(best) == 0 || best.name() == words.front() ? "" : best.name();
}

[[noreturn]] void refuse_unknown(const std::vector<std::string> &words, const std::vector<Command> &table) {
  const auto group = commands_under(words.front(), table);
  if (!group.empty() && words.size() == 1)
    throw Error('"', words.front(), "\" needs another word:\n", "  ", trim(commands_text(group)));
  const size_t position = group.empty() ? 0 : 1;
  std::vector<std::string> known;
  for (const Command &command : group.empty() ? table : group) known.push_back(command.words[position]);
  const std::string before = group.empty() ? "" : words.front() + ' ';
  const std::string nearest = nearest_name(words[position], known);
  const std::string meant = nearest.empty() ? sharing_most_words(words, table) : before + nearest;
  throw Error("there is no command \"", before, words[position], "\"",
              Remedy(meant.empty() ? "see `cowork-host --help`" : concat("did you mean \"", meant, "\"?")));
}

/// Help must be there when it is needed most: with a wrong path or a broken config.
std::shared_ptr<const Setup> setup_for(const Arguments &common) {
  try {
    return std::make_shared<const Setup>(load_setup(common.global));
  } catch (const Error &error) {
    if (!common.has("help") && !common.words.empty()) throw;
    console::warn(error.what());
    return std::make_shared<const Setup>(bare_setup());
  }
}

int print_version() {
  console::print("cowork-host " COWORK_HOST_VERSION "\n");
  return exit_done;
}

int run(const std::vector<std::string> &line, const Command &command, const std::vector<Command> &table) {
  const Arguments arguments = parse_arguments(line, command);
  const auto related = commands_under(command.name(), table);
  if (arguments.has("version")) return print_version();
  if (arguments.has("help")) {
    console::print(command_help(command, related));
    return exit_done;
  }
  const bool has_extra_word = !related.empty() && arguments.words.size() > command.words.size();
  if (has_extra_word && !arguments.has_unknown_option) refuse_unknown(arguments.words, table);
  const int status = command.run(invocation_of(arguments, command));
  return status == exit_done && arguments.has("strict") && console::has_warned() ? exit_said_no : status;
}

}  // namespace

int dispatch(const std::vector<std::string> &line) {
  const Arguments common = parse_arguments(line, {});
  if (common.has("version") && common.words.empty()) return print_version();
  if (!line.empty() && line.front() == "help") {
    std::vector<std::string> rest(line.begin() + 1, line.end());
    rest.emplace_back("--help");
    return dispatch(rest);
  }
  // Each source of commands costs more to ask than the one before.
  std::vector<Command> table = host_commands();
  const auto found = [&] { return named_command(line, table) != nullptr; };
  if (!found()) {
    const auto setup = setup_for(common);
    add_bundled_commands(setup, table, found);
    if (!found()) add_third_party_commands(setup, table);
    for (const PluginFile &plugin : setup->plugins) {
      if (!setup->is_enabled(plugin) && !found())
        console::note(concat("plugin ", plugin.id, " is switched off in the config, and so are its commands"));
    }
  }
  if (const Command *command = named_command(line, table)) return run(line, *command, table);

  const auto &words = common.words;
  if (words.empty()) {
    console::print(common.has("help") ? overview_help(table) : short_help(table));
    return common.has("help") ? exit_done : exit_cannot_run;
  }
  const auto group = commands_under(words.front(), table);
  if (!common.has("help") || group.empty()) refuse_unknown(words, table);
  console::print(overview_help(group));
  return exit_done;
}

}  // namespace cowork
