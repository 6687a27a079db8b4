#pragma once

#include <set>

#include "agents/dialect.hpp"

// What one side of a change asks of the agents. Values are as written, secrets included.
namespace cowork::review {

struct Entry {
  const Dialect *dialect = nullptr;
  Path folder;        // where the agent is started for it to count
  std::string owner;  // the skill or subagent that it is limited to, if any
  std::string key;    // as it is written
  Origin origin;
  bool is_ignored = false;  // it lies where the agent does not look today, so it makes up for nothing elsewhere

  /// Entries of one scope are in force together.
  [[nodiscard]] auto scope() const { return std::tie(dialect, folder, owner, is_ignored); }
  /// Whether `other` is in force wherever this is.
  [[nodiscard]] bool sees(const Entry &other) const;
};

/// Which change of a setting is a risk. claude_code_review.toml explains each.
enum class Widens : uint8_t { changed, set, gains, loses, limit, allows, lowered, removed, by_order, never };

struct Setting : Entry {
  std::vector<std::string> keys;
  Json value;
  Widens widens = Widens::changed;
  std::vector<std::string> orders;
  std::string_view rule;  // unless the table names one
  JsonView table;         // with its `findings` and `says`
  bool is_a_variable = false;
};

struct Connector : Entry {
  std::string name;
  std::vector<std::string> launch;  // its command line or URL; empty if it only adjusts another file's
  std::string transport;            // empty for the usual one
  bool is_off = false;
  std::vector<Setting> settings;  // its other keys
};

struct Rule : Entry {
  PermissionRule rule;
};

struct Hook : Entry {
  std::string event, matcher, command;
  Json other_keys;  // those that bear on what it does
  std::optional<double> timeout;
};

/// A file of the project that is run.
struct Script : Entry {
  std::optional<std::string> text;  // nothing if it is not there
  bool is_executable = false;
  std::string runner;  // "the hook on Stop"; empty for a skill's own
  bool is_a_guard = false;
};

/// A file that the model reads.
struct Text : Entry {
  std::string words;  // the same however it is formatted
  std::string lines;
  std::vector<std::string> commands;
  bool is_prose = true;
};

struct Unreadable : Entry {
  Problem fault;
  std::optional<std::string> content;  // or whatever else shows that it is unchanged
};

struct Inventory {
  std::vector<Setting> settings;
  std::vector<Connector> connectors;
  std::vector<Rule> rules;
  std::vector<Hook> hooks;
  std::map<std::string, Script> scripts;  // by their file
  std::map<std::string, Text> texts;
  std::map<std::string, Unreadable> unreadable;
  /// The text of each file that was read for its settings or its prose.
  std::map<std::string, std::string> files;
};

}  // namespace cowork::review
