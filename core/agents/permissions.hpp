#pragma once

#include <array>

#include "agents/origin.hpp"
#include "base/text.hpp"

namespace cowork {

/// Whether a person is asked before a tool runs. Each lets more happen than the one before.
enum class Asks : uint8_t { refused, always, sometimes, never };
inline constexpr auto asks_names = std::to_array<std::string_view>({"refused", "always", "sometimes", "never"});

/// What commands can reach. With no sandbox, that is everything.
struct Sandbox {
  enum class Writes : uint8_t { none, project, anywhere };
  static constexpr auto writes_names = std::to_array<std::string_view>({"none", "project", "anywhere"});
  Writes writes = Writes::anywhere;
  bool network = true;
};

struct Hook {
  std::string event, matcher;
  std::string command;  // or the URL that it posts to, or its prompt
  Origin origin;
  Json other_keys;
  bool runs = true;  // false while it awaits the user's review
};

/// Whether a hook on `event` may be a guard, so that removing it is a risk.
inline bool can_block_a_tool(std::string_view event) {
  return is_one_of(event, {"PreToolUse", "PermissionRequest", "BeforeTool"});
}

struct PermissionRule {
  std::string_view decision;  // allow, ask or deny
  std::string text;
  Origin origin;
};

/// A setting that runs a command, redirects traffic or widens access, or whose key is not known.
struct NotableSetting {
  std::string key;
  std::string_view kind;
  Json value;
  Origin origin;

  [[nodiscard]] Json to_json(LineFinder &lines) const {
    return Json::object({{"key", key}, {"kind", kind}, {"value", value}, {"origin", lines.place_of(origin)}});
  }
};

/// The configured defaults, which a flag of the agent can override.
struct Permissions {
  std::string mode;  // in the agent's own word; empty if it is not known
  std::optional<Sandbox> sandbox;
  /// By a built-in tool's name, or "connector:ID".
  std::optional<std::map<std::string, Asks>> asks;
  std::optional<std::vector<Hook>> hooks;
  std::vector<PermissionRule> rules;
};

}  // namespace cowork
