#include <algorithm>
#include <list>
#include <set>

#include "agents/mcp_import.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "client.hpp"

namespace cowork {
namespace {

using namespace mcp_clients;
using Imported = Known<std::vector<ConnectorDefinition>>;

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
  Imported of_files;
  Imported imported = connectors_of(read_files(paths, of_files));
  imported.gaps.insert(imported.gaps.begin(), of_files.gaps.begin(), of_files.gaps.end());
  imported.reports.insert(imported.reports.begin(), of_files.reports.begin(), of_files.reports.end());
  return imported;
}

Imported mcp_clients::connectors_of(const std::list<ClientFile> &files) {
  Imported imported{std::vector<ConnectorDefinition>()};
  std::map<std::string_view, Client> clients;
  std::vector<Server> servers;
  for (const ClientFile &file : files) {
    clients[file.client_name()].add(file);
    std::ranges::move(servers_in(file), std::back_inserter(servers));
  }
  for (const Server &server : servers) clients[server.file->client_name()].add(server);
  for (const Scope scope : {Scope::user, Scope::project, Scope::system}) {
    for (Server &server : servers) {
      if (server.scope == scope) clients[server.file->client_name()].merge_with_namesake(server);
    }
  }

  std::vector<const Server *> sound;
  for (Server &server : servers) {
    try {
      define_connector(server, imported.reports);
      clients[server.file->client_name()].apply_switches(server, imported.reports);
      sound.push_back(&server);
    } catch (const Error &error) {
      server.gives_way = true;
      imported.lacks(broken_entry_gap(is_meant_to_be_off(server.entry) ? "" : clip(server.key, 120)),
                     Problem(server.file->path, ": connector \"", clip(server.key, 120), "\": ", error.problem()));
    }
  }
  for (const Server *server : sound) {
    if (!clients[server->file->client_name()].is_replaced(*server)) imported.value->push_back(server->connector);
  }
  return imported;
}

std::vector<std::pair<std::string, Path>> usual_client_files() {
  std::vector<std::pair<std::string, Path>> files;
  if (home_folder().empty()) return files;
  for (const JsonView client : clients().items()) {
    for (const JsonView usual : client["usual"].items())
      files.emplace_back(client["name"].text(),
                         resolve_path(replace_all(usual.text(), "APPS", app_data_folder().native()), {}));
  }
  return files;
}

}  // namespace cowork
