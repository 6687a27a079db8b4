#include "cli/plugin_commands.hpp"

#include <algorithm>
#include <atomic>
#include <set>
#include <thread>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/stop_signal.hpp"

namespace cowork {
namespace {

struct PluginMethod {
  std::shared_ptr<const Setup> setup;
  PluginFile plugin;
  std::string name;
};

Outcome call(const PluginMethod &method, const Invocation &invocation, CallOptions options) {
  // A command that runs for days meets the same fault again and again.
  std::set<Report> warned;
  options.on_message = [&](const Event &event) {
    if (const auto *step = std::get_if<Progress>(&event)) {
      console::progress(step->done, step->total, step->label);
    } else if (const Report report = tidied(std::get<Report>(event));
               report.level == Report::Level::note || warned.insert(report).second) {
      console::report(report);
    }
  };
  const Json params =
      Json::object({{"args", invocation.args}, {"options", invocation.options}, {"format", invocation.format}});
  return run_plugin(*method.setup, method.plugin, method.name, params, options);
}

/// Waits for a config that changes the plugin's request. Null if `stopped` comes first.
std::shared_ptr<const Setup> await_other_config(const PluginMethod &method, const GlobalOptions &options,
                                                const std::function<bool()> &stopped) {
  do {
    Dependencies rests_on;
    try {
      auto latest = std::make_shared<const Setup>(load_setup(options, rests_on.watch()));
      if (inputs_of(*latest, method.plugin) != inputs_of(*method.setup, method.plugin)) return latest;
      wait_for([&] { return stopped() || rests_on.changed(); }, forever, 100ms);
    } catch (const Error &) {
      // Half-way through an edit, most likely. The last good config stays in force.
      wait_for(stopped, 300ms);
    }
  } while (!stopped());
  return nullptr;
}

/// A request is fixed when it is made, so a changed config starts the command again.
Outcome call_following_config(PluginMethod method, const Invocation &invocation) {
  for (bool first = true;; first = false) {
    std::shared_ptr<const Setup> latest;
    std::atomic<bool> outdated = false;
    std::jthread follower([&](const std::stop_token &stop) {
      latest = await_other_config(method, invocation.global, [&] { return stop.stop_requested(); });
      outdated = latest != nullptr;
    });
    const auto is_over = [&] { return stop_signal() != 0 || outdated; };
    Outcome outcome = call(method, invocation, {.cancelled = is_over});
    if (outcome.failure && !first && !is_over()) {
      console::warn(outcome.failure->detail + "; waiting for the config to change");
      wait_for(is_over);
    }
    follower = {};
    if (!outdated || stop_signal() != 0) return outcome;
    if (!latest->is_enabled(method.plugin)) throw Error("plugin ", method.plugin.id, " was switched off in the config");
    method.setup = latest;
  }
}

int run_command(const PluginMethod &method, bool background, const Invocation &invocation) {
  console::report(method.setup->warnings);
  const CallOptions options = until_stopped();
  const Outcome outcome = background ? call_following_config(method, invocation) : call(method, invocation, options);
  if (background && stop_signal() != 0) return exit_done;
  end_if_stopped();
  console::report(outcome.reports);
  if (outcome.failure)
    throw Error(method.plugin.is_bundled() ? "" : concat("plugin ", method.plugin.id, ": "), outcome.failure->detail);

  const JsonView reply = outcome.reply;
  const int64_t status = reply["exit"].exists() ? reply["exit"].integer().value_or(-1) : exit_done;
  if (!reply.is_object() || status < 0 || status > 125)
    throw Error("plugin ", method.plugin.id, ": its reply must be {exit, json, text}, with exit from 0 to 125");
  if (invocation.wants_json() || (!reply["text"].is_string() && reply["json"].exists())) {
    console::print_json(reply["json"]);
  } else if (const std::string text = reply["text"].string(); !text.empty()) {
    console::print(text.ends_with('\n') ? text : text + '\n');
  }
  return static_cast<int>(status);
}

Command command_from(JsonView row) {
  Command command{.words = row["words"].strings(),
                  .topic = row["topic"].string(),
                  .arguments = row["arguments"].string(),
                  .help = row["help"].string(),
                  .details = row["details"].string(),
                  .free_text = row["freeText"].is_true(),
                  .background = row["background"].is_true()};
  if (row["formats"].exists()) command.formats = row["formats"].strings();
  for (const JsonView option : row["options"].items()) {
    command.options.push_back({option["name"].string(), option["value"].string(), option["help"].string(),
                               option["choices"].strings(), option["required"].is_true(),
                               option["repeatable"].is_true()});
  }
  return command;
}

bool is_plain_word(const std::string &word) {
  return !word.starts_with('-') && word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
}

std::string objection_to(const Command &command, const std::vector<Command> &table) {
  if (!std::ranges::all_of(command.words, is_plain_word)) return "its words may have only a-z, 0-9 and -";
  for (const Command &other : table) {
    const auto [ours, theirs] = std::ranges::mismatch(command.words, other.words);
    if (ours == command.words.end() || theirs == other.words.end())
      return concat("there is a command \"", other.name(), "\" already");
  }
  std::set<std::string> names;
  for (const auto &options : {global_options(), command.own_options()}) {
    for (const Option &option : options) {
      if (!is_plain_word(option.name) || !names.insert(option.name).second)
        return concat("its option --", option.name, " is taken or malformed");
    }
  }
  return {};
}

}  // namespace

void add_plugin_commands(const std::shared_ptr<const Setup> &setup, const PluginFile &plugin,
                         const Description &description, std::vector<Command> &table) {
  for (const JsonView row : description.commands().items()) {
    Command command = command_from(row);
    if (const std::string objection = objection_to(command, table); !objection.empty()) {
      console::warn(concat("plugin ", plugin.id, ": its command \"", command.name(), "\" is left out: ", objection));
      continue;
    }
    command.run = [method = PluginMethod{setup, plugin, row["method"].string()}, background = command.background](
                      const Invocation &invocation) { return run_command(method, background, invocation); };
    table.push_back(std::move(command));
  }
}

void add_bundled_commands(const std::shared_ptr<const Setup> &setup, std::vector<Command> &table,
                          const std::function<bool()> &enough) {
  for (const PluginFile &plugin : setup->enabled_plugins(Setup::Which::bundled)) {
    if (enough()) return;
    const Outcome outcome = run_plugin(*setup, plugin, "describe", {}, {});
    if (outcome.failure) throw Error("plugin ", plugin.id, ": ", outcome.failure->detail);
    add_plugin_commands(setup, plugin, outcome.description, table);
  }
}

void add_third_party_commands(const std::shared_ptr<const Setup> &setup, std::vector<Command> &table) {
  const auto plugins = setup->enabled_plugins(Setup::Which::third_party);
  std::vector<Outcome> outcomes(plugins.size());
  const CallOptions options = until_stopped();
  side_by_side(plugins.size(), plugins.size(),
               [&](size_t i) { outcomes[i] = run_plugin(*setup, plugins[i], "describe", {}, options); });
  end_if_stopped();
  for (size_t i = 0; i < plugins.size(); ++i) {
    if (const auto &failure = outcomes[i].failure)
      console::warn(concat("plugin ", plugins[i].id, " skipped: ", failure->detail));
    add_plugin_commands(setup, plugins[i], outcomes[i].description, table);
  }
}

}  // namespace cowork
