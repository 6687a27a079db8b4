#include "client.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/unicode.hpp"

namespace cowork::mcp_clients {
namespace {

struct Dialect {
  std::string_view client;
  void (*apply)(const Files &, Server &);
};
constexpr auto dialects = std::to_array<Dialect>({
    {"Claude Code", apply_claude_code},
    {"Codex", apply_codex},
    {"Gemini CLI", apply_gemini_cli},
    {"OpenCode", apply_opencode},
    {"Zed", apply_zed},
});

/// A {file:P} starts at the file that it is written in, also once it is merged into another's entry.
Json with_absolute_files(JsonView value, const Path &folder) {
  if (value.is_string()) {
    return replace_references(value.text(), {.forms = {"{file:P}"}}, [&](const Reference &reference) {
      const bool is_relative = reference.kind == Reference::Kind::file && !reference.name.starts_with('~');
      return is_relative ? concat("{file:", folder / reference.name, '}') : std::string(reference.written);
    });
  }
  return with_each_part(value, [&](JsonView part) { return with_absolute_files(part, folder); });
}

enum class Bearing : uint8_t { none, maybe, surely };

/// Whether the client reads `file` when it runs `server` in `project`.
Bearing bearing_of(const ClientFile &file, const Server &server, const Path &project) {
  if (&file == server.file) return Bearing::surely;
  if (file.project.empty() || file.project == project)
    return server.file->is_guessed && !file.is_guessed ? Bearing::maybe : Bearing::surely;
  if (project.empty() || (!lies_in(project, file.project) && !lies_in(file.project, project))) return Bearing::none;
  // It turns on the folder that the client is started in, or the outer folder is another user's home.
  return file.is_named("settings.local.json") && git_root(project) == file.project ? Bearing::surely : Bearing::maybe;
}

bool are_rivals(const Server &a, const Server &b) {
  // Files of no known place may belong to different users or programs.
  if (a.file->is_guessed || b.file->is_guessed) return false;
  if (a.rule("plugins_have_own_names").is_true() && std::min(a.scope, b.scope) == Scope::extension) return false;
  const auto stem = [](const Server &server) { return Path(server.file->path).replace_extension(); };
  return a.scope != b.scope || !a.project.empty() || stem(a) == stem(b);
}

}  // namespace

void Client::add(const ClientFile &file) {
  files_.insert(std::ranges::upper_bound(files_, file.scope, {}, &ClientFile::scope), &file);
  if (!file.project.empty()) projects_.insert(file.project);
}

void Client::add(const Server &server) {
  servers_[{server.key, server.project}].push_back(&server);
  if (!server.project.empty() && !projects_.contains(server.project)) projects_.insert(Path());
}

/// Those that are there in `project`, from the lowest rank. Of two files with one scope, the later ranks higher.
std::vector<const Server *> Client::namesakes_in(const Path &project, const Server &server) const {
  std::vector<const Server *> found;
  for (const Path &place : std::set<Path>{project, {}}) {
    if (const auto entry = servers_.find({server.key, place}); entry != servers_.end())
      found.insert(found.end(), entry->second.begin(), entry->second.end());
  }
  std::erase_if(found, [&](const Server *other) { return other != &server && !are_rivals(server, *other); });
  std::ranges::sort(found, {}, [](const Server *other) { return std::pair(other->scope, other); });
  return found;
}

std::vector<Path> Client::projects_of(const Server &server) const {
  if (!server.project.empty() || projects_.empty()) return {server.project};
  return {projects_.begin(), projects_.end()};
}

void Client::merge_with_namesake(Server &server) const {
  if (server.rule("namesakes").text() != "merge") return;
  const auto namesakes = namesakes_in(server.project, server);
  const auto own = std::ranges::find(namesakes, &server);
  if (own == namesakes.begin()) return;
  const Server &below = *own[-1];
  const Json lower = with_absolute_files(below.entry, real_path(below.file->path.parent_path()));
  server.entry = merged(lower, server.entry);
  server.merged_from = below.file->path;
}

void Client::apply_switches_in(const Path &project, Server &server, std::vector<Report> &reports) const {
  const auto *dialect = std::ranges::find(dialects, server.file->client_name(), &Dialect::client);
  if (dialect == dialects.end()) return;
  ConnectorDefinition &connector = server.connector;
  Files sure;
  Files doubtful;
  for (const ClientFile *file : files_) {
    const Bearing bearing = bearing_of(*file, server, project);
    if (bearing == Bearing::none) continue;
    (bearing == Bearing::surely ? sure : doubtful).push_back(file);
    if (!file->fault.empty())
      connector.held_back = concat("it is not started while ", file->path, ", which may disable it, cannot be read");
  }
  dialect->apply(sure, server);
  // In doubt, it is neither hidden nor started.
  for (const ClientFile *file : doubtful) {
    if (!connector.enabled || !connector.starts_only_if_named.empty()) return;
    Server trial = server;
    dialect->apply({file}, trial);
    if (trial.connector.enabled) continue;
    connector.starts_only_if_named = "another file may switch it off";
    reports.push_back(Report::warning(server.file->path, ": connector \"", connector.name, "\" is on the card, though ",
                                      file->path, " may switch it off",
                                      Remedy("if it does, set enabled = false under [plugins.mcp.servers]")));
  }
}

void Client::apply_switches(Server &server, std::vector<Report> &reports) const {
  const ConnectorDefinition before = server.connector;
  std::optional<ConnectorDefinition> widest;
  for (const Path &project : projects_of(server)) {
    server.connector = before;
    apply_switches_in(project, server, reports);
    if (!widest || !widest->enabled) {
      widest = server.connector;
    } else if (server.connector.enabled) {
      widest->filter.alternatives.push_back(server.connector.filter);
    }
  }
  server.connector = std::move(widest).value_or(before);
}

bool Client::is_replaced(const Server &server) const {
  return std::ranges::all_of(projects_of(server), [&](const Path &project) {
    const auto namesakes = namesakes_in(project, server);
    return std::any_of(std::ranges::find(namesakes, &server) + 1, namesakes.end(),
                       [](const Server *higher) { return higher->rule("namesakes").exists() && !higher->gives_way; });
  });
}

}  // namespace cowork::mcp_clients
