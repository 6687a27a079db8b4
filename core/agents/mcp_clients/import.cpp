#include <algorithm>
#include <list>
#include <set>

#include "agents/mcp_import.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "dialects.hpp"

namespace cowork {
namespace {

using namespace mcp_clients;
using Imported = Known<std::vector<ConnectorDefinition>>;

struct Dialect {
  std::string_view client;
  void (*apply)(const Files &, Server &);
};
constexpr auto dialects = std::to_array<Dialect>({
    {"Claude Code", apply_claude_code},
    {"Gemini CLI", apply_gemini_cli},
    {"OpenCode", apply_opencode},
    {"Zed", apply_zed},
});

/// All that was imported for one client. The projects are those whose own files were.
struct Client {
  Files files;
  std::set<Path> projects;
  std::map<std::pair<std::string_view, Path>, std::vector<const Server *>> servers;  // by name and project

  /// Those that are there in `project`, from the lowest rank. Of two files with one scope, the later ranks higher.
  [[nodiscard]] std::vector<const Server *> namesakes_in(const Path &project, const Server &server) const {
    std::vector<const Server *> found;
    for (const Path &place : std::set<Path>{project, {}}) {
      if (const auto entry = servers.find({server.key, place}); entry != servers.end())
        found.insert(found.end(), entry->second.begin(), entry->second.end());
    }
    // Files of no known place may belong to different users or programs.
    std::erase_if(found, [&](const Server *other) {
      return other != &server && (other->file->is_guessed || server.file->is_guessed ||
                                  (other->scope == server.scope && server.project.empty()));
    });
    std::ranges::sort(found, {}, [](const Server *other) { return std::pair(other->scope, other); });
    return found;
  }

  /// With no project, those that count in all.
  [[nodiscard]] Files files_for(const Path &project) const {
    Files read = files;
    std::erase_if(read, [&](const ClientFile *file) { return !file->project.empty() && file->project != project; });
    return read;
  }
};

Json merged(JsonView lower, JsonView higher) {
  if (!lower.is_object() || !higher.is_object()) return higher;
  Json result = lower;
  for (const auto [key, value] : higher.members()) result.set(key, merged(lower[key], value));
  return result;
}

/// A {file:P} starts at the file that it is written in, also once it is merged into another's entry.
Json with_absolute_files(JsonView value, const Path &folder) {
  if (value.is_string()) {
    return replace_references(value.text(), {.forms = {"{file:P}"}}, [&](const Reference &reference) {
      const bool is_relative = reference.kind == Reference::Kind::file && !reference.name.starts_with('~');
      return is_relative ? concat("{file:", folder / reference.name, '}') : std::string(reference.written);
    });
  }
  Json result = value.is_array() ? Json::array() : value.is_object() ? Json::object() : Json(value);
  for (const JsonView item : value.items()) result.push(with_absolute_files(item, folder));
  for (const auto [key, member] : value.members()) result.add(key, with_absolute_files(member, folder));
  return result;
}

/// The namesakes below it must be merged already.
void merge_with_namesake(Server &server, const Client &client) {
  if (server.rule("namesakes").text() != "merge") return;
  const auto namesakes = client.namesakes_in(server.project, server);
  const auto own = std::ranges::find(namesakes, &server);
  if (own == namesakes.begin()) return;
  const Server &below = *own[-1];
  const Json lower = with_absolute_files(below.entry, real_path(below.file->path.parent_path()));
  server.entry = merged(lower, server.entry);
  server.merged_from = below.file->path;
}

/// The projects that a server runs in, as far as the imported files tell. One empty path stands for any.
std::vector<Path> projects_of(const Server &server, const Client &client) {
  if (!server.project.empty() || client.projects.empty()) return {server.project};
  return {client.projects.begin(), client.projects.end()};
}

/// A server that several projects share shows all that it can do in any of them.
void apply_switches(const Client &client, Server &server) {
  const auto *dialect = std::ranges::find(dialects, server.file->client_name(), &Dialect::client);
  const ConnectorDefinition before = server.connector;
  std::optional<ConnectorDefinition> widest;
  for (const Path &project : projects_of(server, client)) {
    const Files files = client.files_for(project);
    server.connector = before;
    if (dialect != dialects.end()) dialect->apply(files, server);
    for (const ClientFile *file : files) {
      if (!file->fault.empty() && (dialect != dialects.end() || server.rule("namesakes").exists()))
        server.connector.held_back =
            concat("it is not started while ", file->path, ", which may disable it, cannot be read");
    }
    if (!widest || !widest->enabled) {
      widest = server.connector;
    } else if (server.connector.enabled) {
      widest->filter.alternatives.push_back(server.connector.filter);
    }
  }
  server.connector = std::move(widest).value_or(before);
}

bool is_replaced(const Server &server, const Client &client) {
  return std::ranges::all_of(projects_of(server, client), [&](const Path &project) {
    const auto namesakes = client.namesakes_in(project, server);
    return std::any_of(std::ranges::find(namesakes, &server) + 1, namesakes.end(),
                       [](const Server *higher) { return higher->rule("namesakes").exists() && !higher->gives_way; });
  });
}

std::list<ClientFile> read_files(const std::vector<Path> &paths, Imported &imported) {
  std::list<ClientFile> files;
  std::set<Path> seen;
  size_t unusable = 0;
  for (const Path &path : paths) {
    if (!seen.insert(real_path(path.parent_path()) / path.filename()).second) continue;
    const ClientFile &file = files.emplace_back(read_client_file(path));
    if (file.fault.empty()) continue;
    imported.reports.push_back(Report::warning(file.fault));
    ++unusable;
  }
  if (unusable > 0) imported.gaps.push_back({.reason = "Some imported files could not be used.", .count = unusable});
  return files;
}

}  // namespace

Imported import_connectors(const std::vector<Path> &paths) {
  Imported imported{std::vector<ConnectorDefinition>()};
  const std::list<ClientFile> files = read_files(paths, imported);
  std::map<std::string_view, Client> clients;
  std::vector<Server> servers;
  for (const ClientFile &file : files) {
    Client &client = clients[file.client_name()];
    client.files.insert(std::ranges::upper_bound(client.files, file.scope, {}, &ClientFile::scope), &file);
    if (!file.project.empty()) client.projects.insert(file.project);
    std::ranges::move(servers_in(file), std::back_inserter(servers));
  }
  for (const Server &server : servers)
    clients[server.file->client_name()].servers[{server.key, server.project}].push_back(&server);
  for (const Scope scope : {Scope::user, Scope::project, Scope::system}) {
    for (Server &server : servers) {
      if (server.scope == scope) merge_with_namesake(server, clients[server.file->client_name()]);
    }
  }

  std::vector<const Server *> sound;
  for (Server &server : servers) {
    try {
      define_connector(server, imported.reports);
      apply_switches(clients[server.file->client_name()], server);
      sound.push_back(&server);
    } catch (const Error &error) {
      server.gives_way = true;
      imported.lacks(broken_entry_gap(is_meant_to_be_off(server.entry) ? "" : clip(server.key, 120)),
                     Problem(server.file->path, ": connector \"", clip(server.key, 120), "\": ", error.problem()));
    }
  }
  for (const Server *server : sound) {
    if (!is_replaced(*server, clients[server->file->client_name()])) imported.value->push_back(server->connector);
  }
  return imported;
}

std::vector<std::pair<std::string, Path>> usual_client_files() {
  std::vector<std::pair<std::string, Path>> files;
  if (home_folder().empty()) return files;
  for (const JsonView client : clients().items()) {
    for (const JsonView usual : client["usual"].items())
      files.emplace_back(client["name"].text(), resolve_path(usual.text(), {}));
  }
  return files;
}

}  // namespace cowork
