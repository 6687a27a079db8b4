#include <algorithm>

#include "agents/mcp_import.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/unicode.hpp"
#include "embedded/clients.hpp"
#include "switches.hpp"

namespace cowork {
namespace {

JsonView clients() {
  static const Json table = parse_toml(embedded::clients);
  return table["client"];
}

struct Root {
  JsonView servers;
  std::string_view project;
};

void follow(JsonView node, std::string_view path, std::string_view project, std::vector<Root> &roots) {
  if (path.empty()) {
    if (node.is_object()) roots.push_back({node, project});
    return;
  }
  const std::string_view step = path.substr(0, path.find('.'));
  const std::string_view rest = path.substr(std::min(path.size(), step.size() + 1));
  for (const auto [key, value] : node.members()) {
    if (step == "*" || step == key) follow(value, rest, step == "*" ? key : project, roots);
  }
}

std::vector<Root> roots_in(JsonView document, JsonView client) {
  std::vector<Root> roots;
  for (const JsonView path : client["roots"].items()) {
    // OpenCode's older root holds its newer one.
    if (path.text() != "mcp" || roots.empty()) follow(document, path.text(), {}, roots);
  }
  return roots;
}

JsonView client_of(const Path &file, JsonView document) {
  JsonView by_shape;
  for (const JsonView client : clients().items()) {
    if (roots_in(document, client).empty()) continue;
    for (const JsonView usual : client["files"].items()) {
      if (file.native().ends_with(usual.text().substr(usual.text().find('/')))) return client;
    }
    if (!by_shape.exists()) by_shape = client;
  }
  return by_shape;
}

Json read_document(const Path &file) {
  const bool is_toml = file.extension() == ".toml";
  const auto text = read_file(file, is_toml ? limits::config_bytes : limits::import_bytes);
  if (!text) throw Error(file, ": no such file", Remedy("check [plugins.mcp] import"));
  return at_place(file.native(),
                  [&] { return is_toml ? parse_toml(*text) : parse_json(*text, JsonSyntax::with_comments); });
}

ConnectorDefinition read_entry(const Path &file, JsonView client, const Root &root, const JsonMember &entry) {
  ConnectorDefinition connector{
      .id = clip(entry.key), .name = clip(entry.key, 120), .client = client["name"].string(), .origin = {file}};
  if (connector.id.empty()) throw Error("it has no name");
  Connection connection = read_connection(entry.value);
  // Zed's extensions bring their own command.
  if (!connection.is_given() && !entry.value["settings"].exists() && !is_switched_off(entry.value)) {
    throw Error("it has neither a command nor a url");
  }
  const Path folder = file.parent_path();
  const bool in_dot_folder = folder.filename().native().starts_with('.');
  connection.folder = root.project.empty() ? (in_dot_folder ? folder.parent_path() : folder) : Path(root.project);
  connection.variables = client["variables"].text();
  for (const auto [key, seconds] : client["timeouts"].members()) {
    const double timeout_s = entry.value[key].number().value_or(0) * seconds.number().value_or(0);
    if (timeout_s > 0) connection.timeout_s = std::min(timeout_s, 3600.0);
  }
  connector.reach_by(std::move(connection));
  apply_own_switches(entry.value, connector);
  return connector;
}

}  // namespace

Known<std::vector<ConnectorDefinition>> import_connectors(const std::vector<Path> &files) {
  Known<std::vector<ConnectorDefinition>> known;
  auto &connectors = known.value.emplace();
  size_t unusable_files = 0;
  const auto skipped = [&](const Problem &problem) {
    known.reports.push_back(Report::warning(problem));
    ++unusable_files;
  };
  std::vector<std::pair<Path, Json>> documents;
  for (const Path &file : files) {
    try {
      documents.emplace_back(file, read_document(file));
    } catch (const Error &error) {
      skipped(error.problem());
      documents.emplace_back(file, nullptr);
      continue;
    }
    const JsonView document = documents.back().second;
    const JsonView client = client_of(file, document);
    if (!client.exists() && !holds_switches(file, document)) {
      skipped(Problem(file, ": it has no mcpServers, servers, mcp_servers, mcp or context_servers",
                      Remedy("is it an MCP config?")));
    }
    for (const Root &root : roots_in(document, client)) {
      for (const JsonMember entry : root.servers.members()) {
        try {
          connectors.push_back(read_entry(file, client, root, entry));
        } catch (const Error &error) {
          known.lacks(broken_entry_gap(is_switched_off(entry.value) ? "" : clip(entry.key, 120)),
                      Problem(file, ": connector \"", clip(entry.key, 120), "\": ", error.problem()));
        }
      }
    }
  }
  for (const auto &[file, document] : documents) {
    for (ConnectorDefinition &connector : connectors) {
      document.is_null() ? apply_unread_switches(file, connector) : apply_file_switches(file, document, connector);
    }
  }
  if (unusable_files > 0)
    known.gaps.push_back({.reason = "Some imported files could not be used.", .count = unusable_files});
  return known;
}

std::vector<std::pair<std::string, Path>> usual_client_files() {
  std::vector<std::pair<std::string, Path>> files;
  for (const JsonView client : clients().items()) {
    for (const JsonView usual : client["files"].items()) {
      if (usual.text().starts_with('~') && !home_folder().empty())
        files.emplace_back(client["name"].text(), resolve_path(usual.text(), {}));
    }
  }
  return files;
}

}  // namespace cowork
