#include "../coding/connectors.hpp"
#include "../mcp_clients/dialects.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_write.hpp"
#include "base/system.hpp"
#include "claude_code.hpp"
#include "embedded/claude_code.hpp"

namespace cowork::claude_code {
namespace {

using coding::FileReader;

Path own_folder(const coding::Surroundings &around) {
  return around.moved_by("CLAUDE_CONFIG_DIR", around.home / ".claude");
}
Path state_file(const coding::Surroundings &around) {
  return around.moved_by("CLAUDE_CONFIG_DIR", around.home) / ".claude.json";
}

void read_settings(const ClaudeCode &claude, const FileReader &reader) {
  const auto add = [&](const Path &path, Scope scope) {
    reader.add_settings(path, scope, mcp_clients::parse_claude_settings, FileReader::OnFault::ignores_it);
  };
  const auto &around = claude.around;
  add(claude.folder / "settings.json", Scope::user);
  // Started in a sub-folder, it does not read the root's settings.json.
  add(around.project / ".claude/settings.json", Scope::project);
  add(around.root / ".claude/settings.local.json", Scope::local);
  add(around.project / ".claude/settings.local.json", Scope::local);
  add(claude.managed / "managed-settings.json", Scope::system);
  for (const Path &file : reader.entries(claude.managed / "managed-settings.d", ".json")) add(file, Scope::system);
}

void add_subagents(ClaudeCode &claude, const Path &folder, const FileReader &reader, int depth = 0) {
  for (const Path &file : reader.entries(folder, ".md")) {
    FrontMatter header;
    static_cast<void>(reader.values(file, [&](std::string_view text) {
      header = front_matter_or_none(text);
      return Json();
    }));
    if (header["name"].empty() || header["description"].empty()) continue;
    claude.subagents[std::string(header["name"])] = header;
    std::ranges::move(settings_in(header, file, concat("subagents.", header["name"], '.')),
                      std::back_inserter(claude.other_settings));
  }
  if (depth == limits::skill_folder_depth) return;
  for (const Path &inner : reader.entries(folder)) {
    // A link may lead in a circle.
    if (std::error_code gone; depth == 0 || !std::filesystem::is_symlink(inner, gone))
      add_subagents(claude, inner, reader, depth + 1);
  }
}

}  // namespace

JsonView ClaudeCode::facts() {
  static const Json table = parse_json(embedded::claude_code);
  return table;
}

std::vector<Path> ClaudeCode::signs(const coding::Surroundings &around) {
  std::vector<Path> paths = {own_folder(around), state_file(around)};
  for (const Path &place : around.folders_in_root())
    paths.insert(paths.end(), {place / ".claude", place / ".mcp.json", place / "CLAUDE.md"});
  return paths;
}

logs::Places ClaudeCode::log_places(const coding::Surroundings &around) {
  const Path own = own_folder(around);
  const Path older =
      around.moved_by("CLAUDE_CONFIG_DIR", around.moved_by("XDG_CONFIG_HOME", around.home / ".config") / "claude");
  return {own, {{own / "projects"}, {older / "projects"}}};
}

ClaudeCode::ClaudeCode(const Path &project, const Watch &watch) : Configuration(project, "Claude Code", watch) {
  const FileReader reader(*this, watch);
  folder = own_folder(around);
  managed = coding::managed_folder("claude-code", "ClaudeCode");
  read_settings(*this, reader);
  reader.note_managed_preferences("com.anthropic.claudecode");
  try {
    watch(state_file(around));
    state = read_state(state_file(around), around);
  } catch (const Error &error) {
    reader.cannot_read(error.problem());
    server_files.push_back({state_file(around), Scope::user, {}, error.problem()});
  }
  is_trusted_exactly = state.project["hasTrustDialogAccepted"].is_true();
  is_trusted = is_trusted_exactly || (!around.is_in_git && state.trusts_a_parent);
  // On a Mac the login itself is in the keychain.
  has_stored_login = reader.exists(folder / ".credentials.json") || (system::is_mac() && state.has_account);

  // We cannot be sure that it rejects what JSON does not allow here, and a server must not pass unseen.
  const auto leniently = [](std::string_view text) { return parse_json(text, {JsonSyntax::with_comments}); };
  for (const Path &place : around.all_folders()) {
    if (auto file = reader.file(place / ".mcp.json", Scope::project, leniently))
      server_files.push_back(std::move(*file));
  }
  if (auto file = reader.file(managed / "managed-mcp.json", Scope::system, leniently))
    server_files.push_back(std::move(*file));

  plugins = read_plugins(*this, reader);
  add_subagents(*this, folder / "agents", reader);
  for (const Path &place : around.folders_in_root()) add_subagents(*this, place / ".claude/agents", reader);
  warn_of_what_is_ignored(*this, reader);
}

std::string ClaudeCode::variable(const std::string &variable_name) const {
  const JsonView own = (*this)["env." + variable_name];
  return !own.exists() ? environment_variable(variable_name) : own.is_string() ? own.string() : compact_json(own);
}

bool ClaudeCode::is_set(const std::string &variable_name) const {
  return is_one_of(ascii_lower(trim(variable(variable_name))), {"1", "true", "yes", "on"});
}

Known<std::vector<ConnectorDefinition>> ClaudeCode::connectors() const {
  std::vector<coding::ServerFile> files;
  files.reserve(settings.size());
  for (const SettingsFile &file : settings) files.push_back(server_file(*this, file));
  // The dialect looks for a project's entry under the folder that the agent starts in.
  const Json projects = Json::object({{around.project.native(), state.project}});
  files.push_back(server_file(
      *this, {state.file, Scope::user, Json::object({{"mcpServers", state.servers}, {"projects", projects}})}));
  files.back().file.project_settings.emplace(around.project, state.project);
  for (const SettingsFile &file : server_files) files.push_back(server_file(*this, file));
  for (const Plugin &plugin : plugins) {
    for (const SettingsFile &file : plugin.server_files) {
      coding::ServerFile &added = files.emplace_back(server_file(*this, file));
      added.is_the_projects = added.is_the_projects || plugin.is_the_projects;
      added.file.name_prefix = concat("plugin:", plugin.name, ':');
      added.file.variables["CLAUDE_PLUGIN_ROOT"] = plugin.folder;
    }
  }
  for (coding::ServerFile &with_servers : files) {
    for (const SettingsFile &file : settings) {
      for (const auto [key, value] : file.values["env"].members())
        (file.is_the_projects() ? with_servers.projects_variables : with_servers.file.variables)[std::string(key)] =
            value.text();
    }
  }

  auto known = connectors_in(*this, files);
  if ((*this)["managedMcpServers"].size() > 0) {
    known.lacks({"The settings have managed connectors, which are not on the card."},
                Problem("the managedMcpServers of Claude Code's settings are not read",
                        Remedy("describe them under [plugins.mcp.servers]")));
  }
  if (payment() != Payment::key && !(*this)["disableClaudeAiConnectors"].is_true())
    known.gaps.push_back({"The user's account may bring connectors of its own, which no file shows."});
  return known;
}

}  // namespace cowork::claude_code
