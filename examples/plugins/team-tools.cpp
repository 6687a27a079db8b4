// Adds a team's own scripts to the card's tools, from a catalogue with one tool a line:
//
//   deploy_staging   write         network
//   drop_test_data   destructive   local
//
//   [plugins.team-tools]
//   catalogue = "tools.txt"
#include <rapidjson/document.h>
#include <rapidjson/pointer.h>

#include <cowork/plugin.hpp>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace {

std::string describe(cowork::Call /*call*/, std::string_view /*request*/) {
  return R"({
    "version": "1.0.0",
    "description": "Lists a team's own tools, from a catalogue file.",
    "section": "builtInTools",
    "configSchema": {
      "required": ["catalogue"],
      "additionalProperties": false,
      "properties": {"catalogue": {"type": "string"}}
    }
  })";
}

std::filesystem::path catalogue_in(std::string_view request) {
  rapidjson::Document json;
  json.Parse(request.data(), request.size());
  // The host has checked the config against configSchema, so both are there.
  const std::filesystem::path config_file = rapidjson::Pointer("/configFile").Get(json)->GetString();
  return config_file.parent_path() / rapidjson::Pointer("/config/catalogue").Get(json)->GetString();
}

std::string contribute(cowork::Call call, std::string_view request) {
  const std::map<std::string, std::string> hints = {
      {"read", R"("readOnly": true, "destructive": false, "reversible": true)"},
      {"write", R"("readOnly": false, "destructive": null, "reversible": null)"},
      {"destructive", R"("readOnly": false, "destructive": true, "reversible": false)"}};
  const std::string catalogue = catalogue_in(request);
  call.depends_on(catalogue);
  std::ifstream file(catalogue);
  if (!file) throw std::runtime_error(catalogue + " cannot be read; check catalogue in the config");

  std::ostringstream tools;
  std::string line;
  for (int number = 1; std::getline(file, line); ++number) {
    std::string name;
    std::string risk;
    std::string place;
    if (!(std::istringstream(line) >> name >> risk >> place) && name.empty()) continue;
    if (hints.count(risk) == 0 || (place != "local" && place != "network")) {
      call.warn(catalogue + ':' + std::to_string(number) + ": write NAME read|write|destructive local|network");
      call.gap("A line of the team's catalogue could not be read.");
      continue;
    }
    tools << (tools.tellp() > 0 ? "," : "") << R"({"name": )" << cowork::json_string(name) << ", " << hints.at(risk)
          << R"(, "costClass": ")" << place << "\"}";
  }
  return '[' + tools.str() + ']';
}

}  // namespace

COWORK_PLUGIN({"describe", describe}, {"contribute", contribute});
