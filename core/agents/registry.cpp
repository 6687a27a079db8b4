#include "agents/registry.hpp"

#include "base/files.hpp"
#include "cowork/cowork.hpp"
#include "cowork/installation.hpp"
#include "cowork/locate.hpp"
#include "described/described.hpp"

namespace cowork {
namespace {

struct AgentKind {
  std::string_view id;
  std::unique_ptr<Agent> (*open)(Places, Watch);
};

constexpr auto agent_kinds = std::to_array<AgentKind>({
    {cowork_os::id, cowork_os::open},
    {described::id, described::open},
});

Path named_path(const GlobalOptions &options, GlobalOptions::Name option) {
  const std::string written = options.value(option);
  return written.empty() ? Path() : resolve_path(written, {});
}

Path state_folder(const GlobalOptions &options, const Path &profile, const Path &otherwise = {}) {
  if (Path named = named_path(options, "state-dir"); !named.empty()) return named;
  return profile.empty() ? otherwise : profile / "cowork-host/state";
}

/// A profile that was merely found is CoWork's, with CoWork's skills, key and publish switch.
Places described_places(const GlobalOptions &options, const cowork_os::Profile &profile, const Path &config_file) {
  const Path folder = profile.is_named ? profile.folder : cowork_os::profile_around(config_file);
  return {.agent = std::string(described::id),
          .profile = folder,
          .state_dir = state_folder(options, folder, described::own_state_folder(config_file))};
}

Config config_for(const GlobalOptions &options, const Path &profile, const Watch &watch) {
  const Path named = named_path(options, "config");
  if (named.empty() && profile.empty()) return {};
  const Path file = named.empty() ? profile / "cowork-host/config.toml" : named;
  watch(file);
  Config config = read_config(file);
  if (config.file.empty() && !named.empty()) throw Error(file, ": no such file", Remedy("check --config"));
  return config;
}

}  // namespace

ChosenAgent choose_agent(const GlobalOptions &options, const Watch &watch) {
  const cowork_os::Profile profile = cowork_os::find_profile(options, watch);
  Config config = config_for(options, profile.folder, watch);
  Places places;
  if (config["cowork"]["enabled"].is_false()) {
    if (!config["card"]["name"].exists()) {
      throw Error(config.place_of("/cowork/enabled"), ": with cowork.enabled = false the card is another agent's",
                  Remedy("give it a name under [card]"));
    }
    places = described_places(options, profile, config.file);
  } else {
    const auto installation = cowork_os::find_installation(options, config, watch);
    places = {.agent = std::string(cowork_os::id),
              .profile = profile.folder,
              .installation = installation.folder,
              .installed_version = installation.version,
              .may_use_keychain = !config["cowork"]["keychain"].is_false(),
              .state_dir = state_folder(options, profile.folder)};
  }
  places.config_file = config.file;
  std::error_code deleted;
  places.project = std::filesystem::current_path(deleted);
  return {std::move(places), std::move(config)};
}

std::vector<StateFolder> possible_state_folders(const GlobalOptions &options) {
  const cowork_os::Profile profile = cowork_os::find_profile(options, unwatched);
  std::vector<StateFolder> folders;
  if (const Path config = named_path(options, "config"); !config.empty())
    folders.push_back(described_places(options, profile, config).state());
  if (const Path state = state_folder(options, profile.folder); !state.empty())
    folders.emplace_back(state, profile.folder);
  return folders;
}

GlobalOptions pinned_to(const Places &places, GlobalOptions options) {
  if (places.profile.empty()) return options;
  options.set("user-data-dir", places.profile);
  options.set("profile", "default");
  return options;
}

std::unique_ptr<Agent> open_agent(const Places &places, Watch watch) {
  const auto *kind = std::ranges::find(agent_kinds, places.agent, &AgentKind::id);
  if (kind == agent_kinds.end()) throw Error("there is no agent \"", places.agent, '"');
  return kind->open(places, std::move(watch));
}

Json parse_card(std::string_view bytes, JsonSyntax syntax) { return cowork_os::parse_own_output(bytes, syntax); }

bool is_agents_own_card(JsonView card, JsonView tool_hints) { return cowork_os::is_own_card(card, tool_hints); }

}  // namespace cowork
