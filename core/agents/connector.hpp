#pragma once

#include <map>
#include <vector>

#include "agents/origin.hpp"
#include "agents/tool_filter.hpp"
#include "agents/tool_list.hpp"
#include "agents/variables.hpp"
#include "base/text.hpp"
#include "setup/report.hpp"

namespace cowork {

/// How to reach a connector, as written: variables are not filled in, and secrets are included.
struct Connection {
  using Texts = std::map<std::string, std::string>;

  /// stdio, http, sse, websocket, none, or the name of one that we lack.
  std::string transport = "none";

  std::string command;
  std::vector<std::string> args, passed_variables;
  Texts env;
  std::optional<std::string> env_file, cwd;

  std::string url, bearer_variable;
  std::string stream_url, post_url;  // if its client makes up HTTP+SSE's two addresses from the URL
  Texts headers, header_variables;

  Path folder;  // where relative paths start; the home folder if empty
  VariableRules variables;
  bool splits_command = false;  // its client takes arguments in the command too
  double timeout_s = 60;        // a first start through npx downloads the server

  bool operator==(const Connection &) const = default;
  [[nodiscard]] bool is_given() const { return transport != "none"; }
  [[nodiscard]] bool is_supported() const { return is_one_of(transport, {"stdio", "http", "sse", "websocket"}); }
  /// Ties a stored list to the command or URL that it came from.
  [[nodiscard]] std::string fingerprint() const;
};

/// One server's entry, in any client's spelling or our own. Throws if it is malformed.
Connection read_connection(JsonView entry);

/// A command line's words. Both kinds of quote group, and a backslash escapes a quote or a space.
std::vector<std::string> split_command(std::string_view line);

struct ConnectorDefinition {
  std::string id, name;
  /// In place of id and name, for a disabled one whose name must not be kept.
  std::vector<std::string> name_marks;
  std::string client;  // whose setting it is; "config" for ours
  Origin origin;
  Path merged_from;  // another file that gave a part of it
  Path project;      // empty if it is there in every project
  bool enabled = true;
  std::string_view starts_only_if_named;  // why it does; empty if it starts with the rest
  std::string held_back;                  // why it must not be started for now

  /// An agent gives only its transport, unless it is asked for ConnectorDetail::with_connections.
  Connection connection;
  std::string fingerprint;
  std::string place_mark;  // tells an imported one from a namesake with the same command in another file or project
  bool is_stored_by_place = false;  // its namesakes in other projects keep their own lists
  Json other_keys;                  // those of its entry that are not about the connection
  bool has_settings = false;        // env or headers, which the fingerprint leaves out

  std::optional<ToolList> given_list;  // from the agent or a tools_file
  bool has_broken_list = false;
  ToolFilter filter;

  void reach_by(Connection way);
  [[nodiscard]] bool answers_to(std::string_view given) const;
  /// Its name, or the id that tells it from an imported namesake.
  [[nodiscard]] const std::string &label() const { return id.starts_with(name) ? id : name; }
};

/// A digest by which a name can be recognised without being kept.
std::string name_mark(std::string_view name);

inline Gap broken_entry_gap(std::string_view name) {
  return {"An entry for this connector is broken, so the card may lack its tools.", std::string(name)};
}

}  // namespace cowork
