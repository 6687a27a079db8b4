#pragma once

#include <cowork/plugin.hpp>

#include "base/environment.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "profile/database.hpp"
#include "profile/settings.hpp"
#include "profile/state.hpp"

namespace cowork {

/// A call from the host, as the bundled plugins see it.
class Request : public Call {
 public:
  Request(Call call, std::string_view text) : Call(call), json_(parse_json(text)) {}

  // Each is empty if there is none.
  [[nodiscard]] Path profile() const { return json_["profileDir"].text(); }
  [[nodiscard]] Path installation() const { return json_["installDir"].text(); }
  [[nodiscard]] Path config_file() const { return json_["configFile"].text(); }
  [[nodiscard]] std::string_view installed_version() const { return json_["installVersion"].text(); }

  [[nodiscard]] StateFolder state() const { return {json_["stateDir"].text(), profile()}; }
  [[nodiscard]] JsonView config() const { return json_["config"]; }
  [[nodiscard]] JsonView params() const { return json_["params"]; }
  [[nodiscard]] JsonView option(std::string_view name) const { return params()["options"][name]; }
  [[nodiscard]] bool wants_json() const { return params()["format"].text() == "json"; }

  /// A path as written in the config.
  [[nodiscard]] Path config_path(std::string_view written) const {
    return resolve_path(written, config_file().parent_path());
  }

  [[nodiscard]] bool describes_cowork() const { return json_["coworkEnabled"].is_true(); }

  [[nodiscard]] bool has_database() const {
    if (!describes_cowork() || profile().empty()) return false;
    for (const Path &file : settings_files(profile())) depends_on(file.native());
    return Database::exists_in(profile());
  }

  /// Says that `setting` is unreadable: on the card what is missing, and on stderr what to do.
  void report_unreadable(const Setting &setting, std::string_view missing, std::string_view remedy) const {
    warn(concat(setting.problem, "; ", remedy));
    gap(concat("CoWork's settings ", setting.public_problem(), ", so ", missing));
  }

 private:
  Json json_;
};

/// Fits a function to the SDK's Method.
template <Json (*Run)(const Request &)>
std::string json_method(Call call, std::string_view request) {
  return compact_json(Run(Request(call, request)));
}

/// The "describe" method, from the plugin's describe.json.
template <const std::string_view &Description>
std::string described_by(Call /*call*/, std::string_view /*request*/) {
  return std::string(Description);
}

/// A row for `doctor`. With no remedy, all is well.
inline Json finding(std::string_view subject, std::string_view state, std::string_view remedy = {}) {
  return Json::object({{"subject", subject}, {"state", state}, {"remedy", Json::text_or_null(remedy)}});
}

}  // namespace cowork
