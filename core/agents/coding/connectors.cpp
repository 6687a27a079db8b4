#include "connectors.hpp"

#include "base/digest.hpp"
#include "base/files.hpp"

namespace cowork::coding {
namespace {

using Connectors = std::vector<ConnectorDefinition>;

Known<Connectors> read_with(const std::vector<ServerFile> &files, bool with_the_projects) {
  std::list<mcp_clients::ClientFile> chosen;
  for (const auto &[file, is_the_projects, projects_variables] : files) {
    if (is_the_projects && !with_the_projects) continue;
    auto &variables = chosen.emplace_back(file).variables;
    for (const auto &[name, value] : with_the_projects ? projects_variables : Environment()) variables[name] = value;
  }
  return mcp_clients::connectors_of(chosen);
}

}  // namespace

ServerFile server_file(const Configuration &configuration, const SettingsFile &settings) {
  const Surroundings &around = configuration.around;
  // A variable with a relative path can make the user's own files those of a checkout.
  const bool came_with_the_project =
      lies_in(real_path(settings.path), around.root) && !lies_in(around.home, around.root);
  return {{.path = settings.path,
           .client = mcp_clients::clients().find("name", configuration.name),
           .scope = settings.scope,
           .project = around.project,
           .document = settings.values,
           .fault = settings.is_ignored ? Problem() : settings.fault},
          settings.is_the_projects() || came_with_the_project};
}

Known<Connectors> connectors_in(const Configuration &configuration, const std::vector<ServerFile> &files) {
  Known<Connectors> known = read_with(files, true);
  const Connectors without_project = read_with(files, false).value.value_or(Connectors());
  std::map<std::pair<std::string_view, Path>, const ConnectorDefinition *> users_own;
  for (const ConnectorDefinition &connector : without_project) {
    if (connector.enabled) users_own[{connector.id, connector.origin.file}] = &connector;
  }
  for (ConnectorDefinition &connector : known.value.value()) {
    const auto own = users_own.find({connector.id, connector.origin.file});
    const bool is_users_own = own != users_own.end();
    if (!is_users_own) {
      connector.starts_only_if_named = "the project defines, alters or switches it on";
    } else if (!configuration.is_trusted_exactly) {
      connector.connection = own->second->connection;
      connector.connection.folder.clear();
    }
    // One agent's state serves all its projects, and the user's own servers are the same in each.
    const bool is_in_all = is_users_own && !connector.origin.pointer.starts_with("/projects/");
    connector.place_mark =
        sha256_hex(concat(connector.origin.file, '\n', is_in_all ? Path() : configuration.around.root));
    connector.is_stored_by_place = true;
  }
  return known;
}

}  // namespace cowork::coding
