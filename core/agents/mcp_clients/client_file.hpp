#pragma once

#include <list>

#include "agents/connector.hpp"
#include "agents/known.hpp"

namespace cowork::mcp_clients {

/// From the lowest rank. `local` is the user's own setting for one project.
enum class Scope : uint8_t { defaults, extension, user, project, local, system };

/// One config file of one client.
struct ClientFile {
  Path path;
  JsonView client;          // its row in clients.toml; absent if the file is no MCP config
  bool is_guessed = false;  // the client was told from the content alone
  Scope scope = Scope::user;
  Path project;                                  // for Scope::project
  Json document;                                 // only the members that we need
  Problem fault;                                 // why there is no document
  std::map<Path, JsonView> project_settings;     // the members of its `projects`, by real path
  std::string name_prefix;                       // of its servers, in the client
  std::map<std::string, std::string> variables;  // those that the client itself sets

  [[nodiscard]] std::string_view client_name() const { return client["name"].text(); }
  [[nodiscard]] bool is_named(std::string_view name) const { return path.filename() == name; }
};

ClientFile read_client_file(const Path &path);

/// The rows of clients.toml.
JsonView clients();

/// A bad entry is a gap, and costs only itself.
Known<std::vector<ConnectorDefinition>> connectors_of(const std::list<ClientFile> &files);

/// One entry of a file's servers.
struct Server {
  const ClientFile *file;
  std::string_view root;
  Scope scope;
  Path project;  // empty if it is there in every project
  std::string_view key;
  Json entry;
  Path merged_from;        // the file of a namesake whose keys it took over
  bool gives_way = false;  // a namesake of a lower scope runs after all
  ConnectorDefinition connector;

  /// A member of the client's row.
  [[nodiscard]] JsonView rule(std::string_view name) const {
    const JsonView special = file->client["under"][root][name];
    return special.exists() ? special : file->client[name];
  }
};

/// Those of `file`, with no connector yet.
std::vector<Server> servers_in(const ClientFile &file);

}  // namespace cowork::mcp_clients
