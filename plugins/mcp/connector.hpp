#pragma once

#include <vector>

#include "base/json.hpp"
#include "base/text.hpp"

namespace cowork {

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

struct Connector {
  std::string id, name;
  std::string origin;  // CoWork, config, or the imported client's name
  Path defined_in;
  bool enabled = true;
  std::string held_back;  // why it must not be started for now

  /// How to reach it, as written, secrets included; null for CoWork's until they are unsealed:
  ///   {transport, command, args, env, envFile, cwd, url, headers, folder, variables, timeout_s}
  /// `transport` is stdio, http, sse, none, or the name of one that we lack.
  Json definition;
  /// Ties a stored list to the command or URL that it came from.
  std::string fingerprint;
  std::string transport;

  /// The list that CoWork or a tools_file has, as from summarise_tools() with `listedAt`; or null.
  Json given_list;
  ToolFilter filter;

  void define(Json how);
  [[nodiscard]] bool answers_to(std::string_view given) const {
    return equals_ignoring_case(id, given) || equals_ignoring_case(name, given);
  }
  /// Its name, or the id that tells it from an imported namesake.
  [[nodiscard]] const std::string &label() const { return id.starts_with(name) ? id : name; }
  [[nodiscard]] bool can_connect() const { return transport == "stdio" || transport == "http" || transport == "sse"; }
};

/// One server's entry, in CoWork's, our own or any other client's spelling, as a definition.
/// Throws if it is malformed.
Json read_definition(JsonView entry);

}  // namespace cowork
