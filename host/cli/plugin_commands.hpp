#pragma once

#include "cli/command.hpp"
#include "plugins/event.hpp"

namespace cowork {

/// Adds the commands in a plugin's description to `table`. One that would shadow or extend an
/// existing command, or redefine a common option, is left out with a warning.
void add_plugin_commands(const std::shared_ptr<const Setup> &setup, const PluginFile &plugin,
                         const Description &description, std::vector<Command> &table);

/// Those of one enabled bundled plugin after another, until `enough` says so.
void add_bundled_commands(
    const std::shared_ptr<const Setup> &setup, std::vector<Command> &table,
    const std::function<bool()> &enough = [] { return false; });

/// Starts each enabled third party, side by side, to ask for its commands.
void add_third_party_commands(const std::shared_ptr<const Setup> &setup, std::vector<Command> &table);

}  // namespace cowork
