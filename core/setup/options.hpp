#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

namespace cowork {

struct GlobalOption {
  std::string_view name;
  std::string_view value;  // its placeholder in the help; empty for a switch
  std::string_view help;
  std::string_view variables = {};  // those that stand in for it, in order, with spaces between
  bool repeatable = false;
};

/// The options of every command. Parsing, help, completion, the manual and children all go by this table.
inline constexpr auto global_option_table = std::to_array<GlobalOption>({
    {"agent", "ID", "cowork, claude-code, codex or gemini-cli; by default CoWork, or the only one found"},
    {"project", "DIR", "Where the agent would be started; this folder by default"},
    {"user-data-dir", "DIR", "CoWork's data folder, or any folder with skills/ and a config", "COWORK_USER_DATA_DIR"},
    {"profile", "ID", "A named CoWork profile in that folder", "COWORK_PROFILE COWORK_PROFILE_ID"},
    {"cowork-dir", "DIR", "CoWork's installation; found from `cowork` on PATH by default"},
    {"config", "FILE", "Instead of the agent's usual config.toml"},
    {"state-dir", "DIR", "Instead of the agent's usual state folder"},
    {.name = "plugin-dir", .value = "DIR", .help = "Another folder of plugins; may be repeated", .repeatable = true},
    {"strict", "", "Exit 1 if there was a warning"},
    {"help", "", "Show help"},
    {"version", "", "Show the version"},
});

/// The values that a command line gave to the global options.
class GlobalOptions {
 public:
  /// A name that is not in the table does not compile.
  struct Name {
    consteval Name(const char *name) : row(*std::ranges::find(global_option_table, name, &GlobalOption::name)) {}
    GlobalOption row;
  };

  /// Passes over an option that is not global.
  void add(std::string_view name, std::string value);
  void set(Name option, std::string value) { given_[option.row.name] = {std::move(value)}; }
  void forget(Name option) { given_.erase(option.row.name); }

  /// From the command line, or else from its variables. Empty if neither has it.
  [[nodiscard]] std::string value(Name option) const;
  [[nodiscard]] std::vector<std::string> values(Name option) const;
  /// To give a child the same options.
  [[nodiscard]] std::vector<std::string> as_arguments() const;

 private:
  std::map<std::string_view, std::vector<std::string>> given_;
};

}  // namespace cowork
