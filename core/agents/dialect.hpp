#pragma once

#include <span>

#include "agents/permissions.hpp"

namespace cowork {

/// How an agent or an MCP client is configured by a project's files, for a reader that has only those files.
struct Dialect {
  /// Its files, and when each key widens. claude_code/claude_code_review.toml explains the members.
  JsonView table;
  /// Its keys by what they can do.
  JsonView (*key_kinds)() = nullptr;
  /// Throws wherever the agent would not take the file. Not set for TOML, or for JSON with comments.
  Json (*parse_settings)(std::string_view text) = nullptr;
  /// Whether `wide` surely matches all that `narrow` does. Not set if only equal rules can be compared.
  bool (*covers)(const PermissionRule &wide, const PermissionRule &narrow) = nullptr;
  /// Reads a file of rules. What it has besides, and that may bear on them, goes to `rest`.
  std::vector<PermissionRule> (*rules_in)(std::string_view text, const Path &file, std::string &rest) = nullptr;

  [[nodiscard]] std::string_view id() const { return table["id"].text(); }
  /// Its row in mcp_clients/clients.toml.
  [[nodiscard]] JsonView client() const;
};

std::span<const Dialect> dialects();

}  // namespace cowork
