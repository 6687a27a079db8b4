#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "claude_code.hpp"

namespace cowork::claude_code {
namespace {

using coding::FileReader;

/// The usual file, and whatever the manifest gives under `key`: a path, the content itself, or a list of those.
std::vector<SettingsFile> files_of(const Plugin &plugin, const Path &usual, std::string_view key,
                                   const FileReader &reader) {
  std::vector<SettingsFile> files;
  const auto add_file = [&](const Path &path) {
    if (std::ranges::count(files, path, &SettingsFile::path) > 0) return;
    if (auto file = reader.file(path, Scope::extension)) files.push_back(std::move(*file));
  };
  const auto add = [&](JsonView given) {
    if (given.is_string()) add_file(resolve_path(given.text(), plugin.folder));
    if (given.is_object()) files.push_back({plugin.folder / ".claude-plugin/plugin.json", Scope::extension, given});
  };
  add_file(plugin.folder / usual);
  add(plugin.manifest[key]);
  for (const JsonView given : plugin.manifest[key].items()) add(given);
  for (SettingsFile &file : files) {
    // The key around the content may be left out.
    if (file.fault.empty())
      file.values = Json::object({{key, file.values[key].exists() ? file.values[key] : JsonView(file.values)}});
  }
  return files;
}

Plugin plugin_at(const Path &folder, std::string_view name, bool is_the_projects, const FileReader &reader) {
  Plugin plugin{.folder = folder,
                .manifest = reader.values(folder / ".claude-plugin/plugin.json"),
                .is_the_projects = is_the_projects};
  plugin.name = clip(plugin.manifest["name"].text_or(name), 60);
  plugin.server_files = files_of(plugin, ".mcp.json", "mcpServers", reader);
  plugin.hook_files = files_of(plugin, "hooks/hooks.json", "hooks", reader);
  return plugin;
}

/// Empty if it is not installed for this project.
Path folder_of(std::string_view name, JsonView marketplace, JsonView installations, const ClaudeCode &claude,
               const FileReader &reader) {
  Path folder;
  for (const JsonView entry : installations.items()) {
    const Path project = entry["projectPath"].text();
    if (project.empty() || real_path(project) == claude.around.project || real_path(project) == claude.around.root)
      folder = entry["installPath"].text();
  }
  if (marketplace["source"]["source"].text() != "directory" || (folder.empty() && installations.size() > 0))
    return folder;
  const Path source = resolve_path(marketplace["source"]["path"].text(), claude.folder);
  const Json listing = reader.values(source / ".claude-plugin/marketplace.json");
  const JsonView within = listing["plugins"].find("name", name)["source"];
  return within.is_string() ? resolve_path(within.text(), source) : folder;
}

}  // namespace

std::vector<Plugin> read_plugins(ClaudeCode &claude, const FileReader &reader) {
  std::map<std::string_view, bool> is_on;
  std::map<std::string_view, bool> is_on_without_project;
  for (const SettingsFile &file : claude.settings) {
    for (const auto [id, value] : file.values["enabledPlugins"].members()) {
      is_on[id] = value.is_true();
      if (!file.is_the_projects()) is_on_without_project[id] = value.is_true();
    }
  }
  std::vector<Plugin> plugins;
  const Json marketplaces = is_on.empty() ? Json() : reader.values(claude.folder / "plugins/known_marketplaces.json");
  const Json installed = is_on.empty() ? Json() : reader.values(claude.folder / "plugins/installed_plugins.json");
  for (const auto &[id, on] : is_on) {
    if (!on) continue;
    const std::string_view name = id.substr(0, id.rfind('@'));
    const JsonView marketplace = marketplaces[id.substr(id.rfind('@') + 1)];
    const Path folder =
        marketplace.exists() ? folder_of(name, marketplace, installed["plugins"][id], claude, reader) : Path();
    if (!folder.empty() && is_folder(folder)) {
      plugins.push_back(plugin_at(folder, name, !is_on_without_project[id], reader));
      continue;
    }
    // So that a server sees it come.
    if (!folder.empty()) reader.watch(folder);
    claude.findings.lacks(
        {"This plugin is switched on and not installed. Once it is, it may bring tools and hooks.", clip(name, 120)},
        Problem("Claude Code's plugin ", clip(id, 120), " is switched on, and not installed for this project",
                Remedy("install it, or remove it from enabledPlugins")));
  }
  for (const Path &folder : reader.entries(claude.folder / "skills")) {
    // Its stamp moves when .claude-plugin comes.
    reader.watch(folder);
    if (is_present(folder / ".claude-plugin") && reader.exists(folder / ".claude-plugin/plugin.json"))
      plugins.push_back(plugin_at(folder, folder.filename().native(), false, reader));
  }
  return plugins;
}

}  // namespace cowork::claude_code
