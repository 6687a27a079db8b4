#include <Poco/URI.h>

#include <cstdlib>

#include "answers.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"

namespace cowork::cowork_os {
namespace {

void split_as_cowork_does(Connection &connection) {
  const std::string line(trim(connection.command));
  const std::string_view first_word = std::string_view(line).substr(0, line.find_first_of(" \t"));
  const bool is_a_path = line.find_first_of("\"'") != 0 && first_word.find_first_of("/\\") != std::string_view::npos;
  const auto words = split_command(line);
  connection.command = line;
  if (!connection.args.empty() || is_a_path || words.size() < 2) return;
  connection.command = words.front();
  connection.args = {words.begin() + 1, words.end()};
}

/// Only an argument that is nothing but ${NAME} is filled in.
void fill_arguments(Connection &connection) {
  for (std::string &arg : connection.args) {
    if (!arg.starts_with("${") || !arg.ends_with('}')) continue;
    const std::string name = arg.substr(2, arg.size() - 3);
    if (const auto own = connection.env.find(name); own != connection.env.end()) {
      arg = own->second;
    } else if (const char *inherited = std::getenv(name.c_str())) {
      arg = inherited;
    }
  }
}

/// "connectors/NAME/dist/index.js" if `arg` ends so, and otherwise an empty path.
Path bundled_script(const std::string &arg) {
  const std::string path = replace_all(arg, "\\", "/");
  const auto steps = split(path, '/');
  if (steps.size() < 4 || steps.end()[-4] != "connectors" || !path.ends_with("/dist/index.js")) return {};
  return Path("connectors") / steps.end()[-3] / "dist/index.js";
}

void run_bundled_as_node(Connection &connection, const Installation &installation) {
  const auto script =
      std::ranges::find_if(connection.args, [](const std::string &arg) { return !bundled_script(arg).empty(); });
  if (script == connection.args.end()) return;
  // The command is CoWork's own executable, and without this it starts the whole app.
  connection.env["ELECTRON_RUN_AS_NODE"] = "1";
  // Both are stored with their full paths, which an update or a move makes stale.
  for (const Path &folder : {installation.folder, installation.resources}) {
    if (!folder.empty() && is_present(folder / bundled_script(*script))) *script = folder / bundled_script(*script);
  }
  if (Path(connection.command).is_absolute() && !is_present(connection.command)) connection.command = "node";
  std::erase(connection.args, "--runAsNode");
}

struct Url {
  explicit Url(std::string_view url) {
    url = trim(url.substr(0, url.find('#')));
    const size_t query_at = std::min(url.find('?'), url.size());
    const size_t path_at = std::min(url.find('/', url.find("://") + 3), query_at);
    origin = url.substr(0, path_at);
    path = url.substr(path_at, query_at - path_at);
    query = url.substr(query_at);
  }

  [[nodiscard]] std::string ending_in(std::string_view step) const {
    if (path.ends_with(step)) return concat(origin, path, query);
    return concat(origin, path.substr(0, path.size() - (path.ends_with('/') ? 1 : 0)), step, query);
  }

  std::string origin, path, query;
};

void add_sse_addresses(Connection &connection, JsonView auth) {
  Url url(connection.url);
  connection.post_url = url.ending_in("/message");
  // CoWork's stream can send no headers, so a server that was made for it looks here.
  for (const auto &[type, member, parameter] :
       {std::array{"bearer", "token", "token"}, {"api-key", "apiKey", "api_key"}}) {
    if (auth["type"].text() != type || auth[member].text().empty()) continue;
    url.query += concat(url.query.empty() ? '?' : '&', parameter, '=');
    Poco::URI::encode(auth[member].string(), "!#$&'()*+,/:;=?@[]", url.query);
  }
  connection.stream_url = url.ending_in("/sse");
}

}  // namespace

Connection connection_for(JsonView server, const Installation &installation) {
  Connection connection = read_connection(server);
  if (connection.transport == "stdio") {
    split_as_cowork_does(connection);
    fill_arguments(connection);
    run_bundled_as_node(connection, installation);
  }
  if (connection.transport == "sse") add_sse_addresses(connection, server["auth"]);
  if (const Url url(connection.url); connection.transport == "websocket" && !contains(url.path, "/ws"))
    connection.url = url.ending_in("/ws");
  return connection;
}

}  // namespace cowork::cowork_os
