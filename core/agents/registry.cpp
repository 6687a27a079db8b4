#include "agents/registry.hpp"

#include "base/files.hpp"
#include "base/wording.hpp"
#include "claude_code/claude_code.hpp"
#include "codex/codex.hpp"
#include "cowork/cowork.hpp"
#include "cowork/installation.hpp"
#include "cowork/locate.hpp"
#include "described/described.hpp"
#include "gemini_cli/gemini_cli.hpp"

namespace cowork {
namespace {

struct AgentKind {
  std::string_view id;
  std::unique_ptr<Agent> (*open)(Places, Watch);
  /// Set for an agent that works in a project: the paths that show that it is in use.
  std::vector<Path> (*signs)(const coding::Surroundings &) = nullptr;
};

template <typename Own>
constexpr AgentKind coding_agent(std::string_view id) {
  return {id, coding::CodingAgent<Own>::open, Own::signs};
}

constexpr auto agent_kinds = std::to_array<AgentKind>({
    {cowork_os::id, cowork_os::open},
    {described::id, described::open},
    coding_agent<claude_code::ClaudeCode>("claude-code"),
    coding_agent<codex::Codex>("codex"),
    coding_agent<gemini_cli::GeminiCli>("gemini-cli"),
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

Config config_for(const GlobalOptions &options, const Path &own_folder, const Watch &watch) {
  const Path named = named_path(options, "config");
  if (named.empty() && own_folder.empty()) return {};
  const Path file = named.empty() ? own_folder / "config.toml" : named;
  watch(file);
  Config config = read_config(file);
  if (config.file.empty() && !named.empty()) throw Error(file, ": no such file", Remedy("check --config"));
  return config;
}

Path below(const Path &folder, const Path &name) { return folder.empty() ? folder : folder / name; }

std::vector<std::string> coding_agents_in(const Path &project) {
  const coding::Surroundings around(project, unwatched);
  std::vector<std::string> ids;
  for (const AgentKind &kind : agent_kinds) {
    if (kind.signs != nullptr && std::ranges::any_of(kind.signs(around), is_present)) ids.emplace_back(kind.id);
  }
  return ids;
}

/// Empty unless --agent names one that works in a project.
std::string named_coding_agent(const GlobalOptions &options) {
  std::string id = options.value("agent");
  const auto *kind = std::ranges::find(agent_kinds, id, &AgentKind::id);
  if (id.empty() || id == cowork_os::id) return {};
  if (kind != agent_kinds.end() && kind->signs != nullptr) return id;
  auto ids = each_of(agent_kinds, [](const AgentKind &known) { return std::string(known.id); });
  std::erase(ids, described::id);
  throw Error("there is no agent \"", id, '"', Remedy(suggestion(id, ids, "there are " + listed(ids))));
}

Path coding_state_folder(const GlobalOptions &options, const std::string &id) {
  return state_folder(options, {}, below(xdg_folder("XDG_STATE_HOME", ".local/state"), "cowork-host/" + id));
}

ChosenAgent choose_coding_agent(const std::string &id, const GlobalOptions &options, const Watch &watch) {
  const Path own_folder = below(xdg_folder("XDG_CONFIG_HOME", ".config"), "cowork-host/" + id);
  Config config = config_for(options, own_folder, watch);
  Places places{.agent = id,
                .project = project_of(options),
                .is_project_named = !options.value("project").empty(),
                .config_file = config.file,
                .state_dir = coding_state_folder(options, id),
                .usual_config_file = below(own_folder, "config.toml"),
                .plugins_dir = below(own_folder, "plugins")};
  return {std::move(places), std::move(config)};
}

bool means_cowork(const GlobalOptions &options, const cowork_os::Profile &profile) {
  return !profile.folder.empty() || !options.value("agent").empty() || !options.value("cowork-dir").empty();
}

}  // namespace

Path project_of(const GlobalOptions &options) {
  const Path named = named_path(options, "project");
  if (!named.empty() && !is_folder(named)) throw Error(named, ": no such folder", Remedy("check --project"));
  std::error_code deleted;
  return named.empty() ? std::filesystem::current_path(deleted) : named;
}

ChosenAgent choose_agent(const GlobalOptions &options, const Watch &watch) {
  if (const std::string id = named_coding_agent(options); !id.empty()) return choose_coding_agent(id, options, watch);
  const cowork_os::Profile profile = cowork_os::find_profile(options, watch);
  Config config = config_for(options, below(profile.folder, "cowork-host"), watch);
  const Path project = project_of(options);
  Places places;
  if (config["cowork"]["enabled"].is_false()) {
    if (!config["card"]["name"].exists()) {
      throw Error(config.place_of("/cowork/enabled"), ": with cowork.enabled = false the card is another agent's",
                  Remedy("give it a name under [card]"));
    }
    places = described_places(options, profile, config.file);
  } else if (const auto ids = means_cowork(options, profile) ? std::vector<std::string>() : coding_agents_in(project);
             ids.size() == 1) {
    return choose_coding_agent(ids.front(), options, watch);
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
  places.project = project;
  places.is_project_named = !options.value("project").empty();
  places.usual_config_file = below(places.profile, "cowork-host/config.toml");
  places.plugins_dir = below(places.profile, "cowork-host/plugins");
  return {std::move(places), std::move(config)};
}

std::vector<FoundAgent> agents_here(const GlobalOptions &options) {
  named_coding_agent(options);
  if (const std::string id = options.value("agent"); !id.empty()) return {{id, options}};
  std::vector<FoundAgent> found;
  const auto ids = coding_agents_in(project_of(options));
  try {
    const Places first = choose_agent(options).places;
    if (!first.profile.empty() || first.agent == described::id) found.push_back({first.agent, options});
  } catch (const Error &) {
    // Its row will say what is wrong.
    if (ids.size() != 1 || !options.value("user-data-dir").empty() ||
        !cowork_os::find_profile(options, unwatched).folder.empty())
      found.push_back({std::string(cowork_os::id), options});
  }
  // A config or a state folder is one agent's.
  const bool is_alone = found.empty() && ids.size() == 1;
  for (const std::string &id : ids) {
    GlobalOptions &own = found.emplace_back(FoundAgent{id, options}).options;
    own.set("agent", id);
    if (!is_alone) own.forget("config");
    if (!is_alone) own.forget("state-dir");
  }
  return found;
}

std::vector<std::string> places_searched(const GlobalOptions &options) {
  const coding::Surroundings around(project_of(options), unwatched);
  std::vector<std::string> lines = {concat(cowork_os::id, ": ", paths_text(cowork_os::default_roots()))};
  for (const AgentKind &kind : agent_kinds) {
    if (kind.signs != nullptr) lines.push_back(concat(kind.id, ": ", paths_text(kind.signs(around))));
  }
  return lines;
}

Error no_agent_error(const Path &project) {
  const auto roots = cowork_os::default_roots();
  const std::string no_profile =
      concat("no CoWork profile was found", roots.empty() ? ", as HOME is not set" : " at " + paths_text(roots));
  const auto ids = coding_agents_in(project);
  const Remedy choose("choose with --agent, or see them all with `cowork-host agents`");
  if (ids.size() > 1) return Error("there are several agents here, ", listed(ids), ", and no CoWork profile", choose);
  if (ids.size() == 1) return Error(no_profile, ", but ", ids.front(), " is here", choose);
  return Error(no_profile, ", and no other agent in the home folder or in ", project,
               Remedy("`cowork-host agents` says where we looked. Name a profile with --user-data-dir or an agent with "
                      "--agent, or describe another in a --config file with [cowork] enabled = false"));
}

std::vector<StateFolder> possible_state_folders(const GlobalOptions &options) {
  if (const std::string id = named_coding_agent(options); !id.empty()) return {{coding_state_folder(options, id), {}}};
  const cowork_os::Profile profile = cowork_os::find_profile(options, unwatched);
  std::vector<StateFolder> folders;
  if (const Path config = named_path(options, "config"); !config.empty())
    folders.push_back(described_places(options, profile, config).state());
  if (const Path state = state_folder(options, profile.folder); !state.empty())
    folders.emplace_back(state, profile.folder);
  if (const auto ids = coding_agents_in(project_of(options)); ids.size() == 1 && !means_cowork(options, profile))
    folders.emplace_back(coding_state_folder(options, ids.front()), Path());
  return folders;
}

GlobalOptions pinned_to(const Places &places, GlobalOptions options) {
  if (places.agent != described::id) options.set("agent", places.agent);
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

void read_agents_only_once() { coding::reads_only_once() = true; }

Json parse_card(std::string_view bytes, JsonSyntax syntax) { return cowork_os::parse_own_output(bytes, syntax); }

bool is_stricter_mode(std::string_view mode, std::string_view than) { return cowork_os::is_stricter_mode(mode, than); }

bool is_agents_own_card(JsonView card, JsonView tool_hints) { return cowork_os::is_own_card(card, tool_hints); }

}  // namespace cowork
