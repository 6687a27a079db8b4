#pragma once

#include "review/entries.hpp"
#include "review/tree.hpp"

namespace cowork::review {

/// Reads the files of one side into its inventory.
class Reader {
 public:
  Reader(Tree &tree, Inventory &inventory) : tree_(tree), inventory_(inventory) {}

  /// `role` is one of those in a dialect's `files`. A file is read once for each scope and role.
  void read(const Entry &scope, const std::string &path, std::string_view role);
  /// Adds the scripts that the entries of `runners` name.
  void find_scripts(const Inventory &runners);

 private:
  // settings_reader.cpp
  void read_settings(const Entry &entry, std::string_view text, std::string_view role);
  /// Takes the hooks, connectors and rules out of `values`.
  void take_parts(const Entry &entry, Json &values, JsonView table, const std::vector<std::string> &roots);
  void add_settings(const Entry &entry, JsonView values, const KeyTable &keys, KeyTable::Unlisted unlisted);
  void follow_named_files(const Entry &entry, JsonView values, JsonView table);
  void read_variables(const Entry &entry, std::string_view text, bool is_the_agents_own);
  void read_rules(const Entry &entry, std::string_view text);

  // text_reader.cpp
  void read_prose(const Entry &entry, const std::string &text);
  void read_skill(Entry entry, const std::string &path, const std::string &text);
  void read_command(const Entry &entry, const std::string &text);
  void read_asset(const Entry &entry, const std::string &path, const Tree::File &file, bool is_run);
  Text &add_text(const Entry &entry, std::string_view lines, std::string_view body, std::string_view header = "");

  // script_finder.cpp
  void find_scripts_in(const std::string &commands, const Script &runner, const std::vector<Path> &folders, int depth);
  void add_script(const Path &written, bool is_run, const Script &runner, int depth);
  void add_recipes(const std::string &commands, const Script &runner, const std::vector<Path> &folders, int depth);

  void note_fault(const Entry &entry, const Problem &fault, std::optional<std::string> content);

  Tree &tree_;
  int import_depth_ = 0;
  Inventory &inventory_;
  std::set<std::tuple<const Dialect *, Path, bool, std::string, std::string_view>> done_;
  std::set<std::string> searched_;  // the scripts in which others were looked for
};

/// With only \n for a line's end, and no byte order mark.
std::string with_plain_line_ends(std::string_view text);

}  // namespace cowork::review
