#pragma once

#include "card/setup.hpp"
#include "plugins/outcome.hpp"

namespace cowork {

struct CallOptions {
  std::function<bool()> cancelled = [] { return false; };
  bool track_dependencies = false;
  /// Set for a command, which has no deadline, gets the user's environment, and is heard as it speaks.
  EventSink on_message;
};

/// Calls a bundled plugin here, and any other in a worker. What goes wrong is in the outcome.
Outcome run_plugin(const Setup &setup, const PluginFile &plugin, std::string_view method, JsonView params,
                   const CallOptions &options);

/// Calls the bundled plugin that provides `method`. Nothing if none does.
std::optional<Outcome> ask_provider(const Setup &setup, std::string_view method, JsonView params,
                                    const CallOptions &options);

/// One plugin's part of the card, already checked against its section's schema.
struct Contribution : Outcome {
  PluginFile plugin;
  [[nodiscard]] std::string_view section() const { return description.section(); }
};

using Contributions = std::vector<std::shared_ptr<const Contribution>>;

std::shared_ptr<const Contribution> contribute(const Setup &setup, const PluginFile &plugin,
                                               const CallOptions &options);

/// From every enabled plugin, side by side.
Contributions contribute_all(const Setup &setup, const CallOptions &options);

/// Everything from `setup` that a plugin's answer can rest on, as text to compare.
std::string inputs_of(const Setup &setup, const PluginFile &plugin);

}  // namespace cowork
