#pragma once

#include "cli/command.hpp"

namespace cowork {

/// The host's own rows of the command table.
std::vector<Command> host_commands();

/// This profile's card, signed if it has a key. Prints the warnings that come with it.
Json current_card(const GlobalOptions &options, bool with_details);

int print_card(const Invocation &invocation);
int list_agents(const Invocation &invocation);
int show_many(const Invocation &invocation);
int show_card(const Invocation &invocation);
int validate_source(const Invocation &invocation);
int diff_sources(const Invocation &invocation);
int generate_key(const Invocation &invocation);
int verify_source(const Invocation &invocation);
int switch_publishing(const Invocation &invocation);
int review_change(const Invocation &invocation);
int serve(const Invocation &invocation);
int list_plugins(const Invocation &invocation);
int check_plugin(const Invocation &invocation);
int install_plugin(const Invocation &invocation);
int new_plugin(const Invocation &invocation);
int doctor(const Invocation &invocation);
int print_completion(const Invocation &invocation);
int print_manual(const Invocation &invocation);

}  // namespace cowork
