#pragma once

#include <memory>

#include "agents/agent.hpp"
#include "base/json_parse.hpp"
#include "base/stamp.hpp"
#include "setup/config.hpp"
#include "setup/options.hpp"
#include "setup/places.hpp"

// The only way from outside this folder to a particular agent.
namespace cowork {

struct ChosenAgent {
  Places places;
  Config config;
};

/// The folder that --project names, or else this one. Throws if it is not there.
Path project_of(const GlobalOptions &options);

/// Settles which agent a run is about. Throws if a named path is missing or the config is wrong.
/// That the agent is not there at all shows only once it is asked, as some commands need none.
ChosenAgent choose_agent(const GlobalOptions &options, const Watch &watch = unwatched);

struct FoundAgent {
  std::string id;
  GlobalOptions options;  // those that choose it
};
/// The one that --agent names, or else all whose files are there.
std::vector<FoundAgent> agents_here(const GlobalOptions &options);
/// For each agent, where it was looked for.
std::vector<std::string> places_searched(const GlobalOptions &options);
/// For when there is no CoWork profile, and not just one other agent.
Error no_agent_error(const Path &project);

/// Where the state may be when choose_agent() fails for a broken config, the likeliest first.
std::vector<StateFolder> possible_state_folders(const GlobalOptions &options);

/// Options that lead to `places` again, even if another profile appears.
GlobalOptions pinned_to(const Places &places, GlobalOptions options);

/// Reads nothing yet.
std::unique_ptr<Agent> open_agent(const Places &places, Watch watch = unwatched);

/// For a command that soon ends. Otherwise each question checks that none of the agent's files has changed since the
/// last.
void read_agents_only_once();

/// The JSON in a file or an answer, less whatever an agent's own command puts around a card.
Json parse_card(std::string_view bytes, JsonSyntax syntax);

/// For an agent of which only the mode is known. False if the two cannot be compared.
bool is_stricter_mode(std::string_view mode, std::string_view than);

/// Whether an agent made the card itself, from these params of our extension. Such a card knows
/// no gaps, and leaves out the tools that have no hints.
bool is_agents_own_card(JsonView card, JsonView tool_hints);

}  // namespace cowork
