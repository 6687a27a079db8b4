#pragma once

#include <map>
#include <vector>

#include "agents/tool_list.hpp"
#include "base/text.hpp"
#include "setup/report.hpp"

namespace cowork {

/// Where something is defined.
struct Origin {
  Path file;
  int line = 0;  // 0 if it is not known

  [[nodiscard]] std::string text() const { return line > 0 ? concat(file, ':', line) : file.native(); }
};

/// How to reach a connector, as written: variables are not filled in, and secrets are included.
struct Connection {
  using Texts = std::map<std::string, std::string>;

  /// stdio, http, sse, none, or the name of one that we lack.
  std::string transport = "none";

  std::string command;
  std::vector<std::string> args, passed_variables;
  Texts env;
  std::optional<std::string> env_file, cwd;

  std::string url, bearer_variable;
  Texts headers, header_variables;

  Path folder;            // where relative paths start; the home folder if empty
  std::string variables;  // their syntax, as in clients.toml
  double timeout_s = 60;  // a first start through npx downloads the server

  bool operator==(const Connection &) const = default;
  [[nodiscard]] bool is_given() const { return transport != "none"; }
  [[nodiscard]] bool is_supported() const { return is_one_of(transport, {"stdio", "http", "sse"}); }
  /// Ties a stored list to the command or URL that it came from.
  [[nodiscard]] std::string fingerprint() const;
};

/// One server's entry, in any client's spelling or our own. Throws if it is malformed.
Connection read_connection(JsonView entry);

/// Which of a connector's tools its client hides from the agent.
struct ToolFilter {
  struct Pattern {
    std::string prefix;  // what the client puts before a tool's name
    std::string glob;
  };
  std::optional<std::vector<std::string>> only;
  std::vector<Pattern> hidden;

  [[nodiscard]] bool shows(std::string_view tool) const;
};

struct ConnectorDefinition {
  std::string id, name;
  /// In place of id and name, for a disabled one whose name must not be kept.
  std::vector<std::string> name_marks;
  std::string client;  // whose setting it is; "config" for ours
  Origin origin;
  bool enabled = true;
  std::string held_back;  // why it must not be started for now

  /// An agent gives only its transport, unless it is asked for ConnectorDetail::with_connections.
  Connection connection;
  std::string fingerprint;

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
  return {"This connector's entry is broken, so it is left out.", std::string(name)};
}

}  // namespace cowork
