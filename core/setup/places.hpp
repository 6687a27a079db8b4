#pragma once

#include "base/environment.hpp"
#include "setup/state.hpp"

namespace cowork {

/// Which agent a run is about, and where its things and ours are. A path is empty if there is none.
struct Places {
  std::string agent;
  Path project, profile, installation;
  bool is_project_named = false;
  std::string installed_version;
  bool may_use_keychain = false;
  Path config_file, state_dir;
  Path usual_config_file;  // where one is looked for if none is named
  Path plugins_dir;        // of the user's own; only the host needs it

  [[nodiscard]] StateFolder state() const { return {state_dir, profile}; }
  /// For a remedy that says where to write something.
  [[nodiscard]] std::string config_to_edit() const {
    const Path &file = config_file.empty() ? usual_config_file : config_file;
    return file.empty() ? "a --config file" : file.native();
  }
  /// A path as written in the config.
  [[nodiscard]] Path config_path(std::string_view written) const {
    return resolve_path(written, config_file.parent_path());
  }
  /// What a command in a remedy needs, to be about this agent. With no option, one with a profile or a config is meant.
  [[nodiscard]] std::string agent_option() const {
    return agent == "cowork" || agent == "described" ? "" : " --agent " + agent;
  }

  /// The members of a plugin's request that say this.
  [[nodiscard]] Json as_request() const;
  static Places from_request(JsonView request);
};

}  // namespace cowork
