#pragma once

#include <deque>

#include "../mcp_clients/client_file.hpp"
#include "agents/known.hpp"
#include "agents/permissions.hpp"
#include "base/json_parse.hpp"
#include "surroundings.hpp"

namespace cowork::coding {

using mcp_clients::Scope;

struct SettingsFile {
  Path path;
  Scope scope = Scope::user;
  Json values;              // null if the agent would not take it
  Problem fault;            // why not
  bool is_ignored = false;  // the agent goes on as if it were not there

  [[nodiscard]] bool is_the_projects() const { return scope == Scope::project || scope == Scope::local; }
};

/// Follows keys with dots between them.
JsonView at_path(JsonView value, std::string_view dotted);

/// All that an agent has read when it starts. Each agent adds what is its own.
struct Configuration {
  Configuration(const Path &project, std::string_view agents_name, const Watch &watch)
      : around(project, watch), name(agents_name) {}

  Surroundings around;
  std::string_view name;
  Path folder;                        // of the user's own files
  Path managed;                       // of an administrator's
  std::deque<SettingsFile> settings;  // a later one beats an earlier one
  bool is_trusted = false;
  bool is_trusted_exactly = false;             // and not through a folder above it, or a switch for all
  std::vector<NotableSetting> other_settings;  // from outside the settings files
  Known<bool> findings;                        // of the reading itself

  /// From the last file that has it.
  [[nodiscard]] JsonView operator[](std::string_view dotted) const;
  /// The texts of a list that adds up over the files.
  [[nodiscard]] std::vector<std::string> all_of(std::string_view dotted) const;

  template <typename... Parts>
  void warn(const Parts &...parts) {
    findings.reports.push_back(Report::warning(parts...));
  }
  void note_that_trust_adds_more();
};

/// Reads an agent's files, and tells a Configuration what was wrong with them.
class FileReader {
 public:
  using Parse = std::function<Json(std::string_view)>;
  /// What the agent does with a file that does not parse.
  enum class OnFault : uint8_t { ignores_it, stops };

  FileReader(Configuration &configuration, const Watch &watch) : configuration_(configuration), watch_(watch) {}

  /// Nothing if it is absent. JSON by default.
  [[nodiscard]] std::optional<SettingsFile> file(const Path &path, Scope scope, const Parse &parse = {},
                                                 OnFault on_fault = OnFault::ignores_it) const;
  /// Null if it is absent or of no use.
  [[nodiscard]] Json values(const Path &path, const Parse &parse = {}) const;
  void add_settings(const Path &path, Scope scope, const Parse &parse, OnFault on_fault) const;

  /// In the order of their names. An empty `extension` asks for folders.
  [[nodiscard]] std::vector<Path> entries(const Path &folder, std::string_view extension = {}) const;
  [[nodiscard]] bool exists(const Path &path) const;
  void watch(const Path &path) const { watch_(path); }
  void cannot_read(const Problem &problem) const;
  /// A Mac's device management can set an agent's settings, in a form that is not read here.
  void note_managed_preferences(std::string_view domain) const;

 private:
  Configuration &configuration_;
  const Watch &watch_;
};

}  // namespace cowork::coding
