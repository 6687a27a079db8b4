#include "setup/places.hpp"

#include <array>

namespace cowork {
namespace {

constexpr auto path_members = std::to_array<std::pair<std::string_view, Path Places::*>>({
    {"projectDir", &Places::project},
    {"profileDir", &Places::profile},
    {"installDir", &Places::installation},
    {"stateDir", &Places::state_dir},
    {"configFile", &Places::config_file},
    {"usualConfigFile", &Places::usual_config_file},
});

}  // namespace

Json Places::as_request() const {
  Json request = Json::object({{"agent", agent},
                               {"coworkEnabled", agent == "cowork"},
                               {"projectIsNamed", is_project_named},
                               {"keychain", may_use_keychain},
                               {"installVersion", Json::text_or_null(installed_version)}});
  for (const auto &[key, path] : path_members) request.add(key, Json::text_or_null((this->*path).native()));
  return request;
}

Places Places::from_request(JsonView request) {
  Places places{.agent = request["agent"].string(),
                .is_project_named = request["projectIsNamed"].is_true(),
                .installed_version = request["installVersion"].string(),
                .may_use_keychain = request["keychain"].is_true()};
  for (const auto &[key, path] : path_members) places.*path = request[key].text();
  return places;
}

}  // namespace cowork
