#include <cstring>
#include <map>

#include "base/text.hpp"
#include "base/toml.hpp"
#include "embedded/describe.hpp"
#include "embedded/tools.hpp"
#include "profile/request.hpp"
#include "profile/tool_risk.hpp"

namespace cowork {
namespace {

struct Rating {
  std::string_view risk, cost_class;
};
using Ratings = std::map<std::string_view, Rating>;

ToolRisk risk_of(std::string_view level) {
  if (level == "unrated") return {};
  return {.read_only = level == "read", .destructive = level == "destructive" ? std::optional(true) : std::nullopt};
}

/// An unknown release counts as the latest.
bool is_after(std::string_view release, JsonView other) {
  return release.empty() || strverscmp(std::string(split(release, '-').front()).c_str(), other.string().c_str()) > 0;
}

Ratings cowork_tools(std::string_view release) {
  static const Json table = parse_toml(embedded::tools);
  Ratings ratings;
  for (const JsonView group : table["group"].items()) {
    if (group["until"].exists() && is_after(release, group["until"])) continue;
    if (group["after"].exists() && !is_after(release, group["after"])) continue;
    for (const JsonView name : group["tools"].items())
      ratings[name.text()] = {group["risk"].text(), group["cost_class"].text()};
  }
  return ratings;
}

void apply_config(const Request &request, Ratings &ratings) {
  if (request.config()["risk"].size() == 0) return;
  std::vector<std::string> known;
  for (const auto &tool : ratings) known.emplace_back(tool.first);
  for (const auto [name, level] : request.config()["risk"].members()) {
    if (name.empty()) throw Error(request.config_file(), ": a tool under [plugins.builtin-tools.risk] has no name");
    const auto [tool, is_new] = ratings.try_emplace(name, Rating{.cost_class = "local"});
    tool->second.risk = level.text();
    if (level.text() == "network") tool->second.cost_class = "network";
    if (const std::string nearest = is_new ? nearest_name(name, known) : ""; !nearest.empty()) {
      request.note(concat(request.config_file(), ": CoWork has no tool \"", name, "\", so it is added; did you mean \"",
                          nearest, "\"?"));
    }
  }
}

Json contribute(const Request &request) {
  Ratings ratings = request.describes_cowork() ? cowork_tools(request.installed_version()) : Ratings();
  apply_config(request, ratings);
  Json tools = Json::array();
  for (const auto &[name, rating] : ratings) {
    Json tool = Json::object({{"name", name}});
    risk_of(rating.risk).describe(tool, rating.cost_class);
    tools.push(std::move(tool));
  }
  return tools;
}

}  // namespace
}  // namespace cowork

COWORK_PLUGIN({"describe", cowork::described_by<embedded::describe>},
              {"contribute", cowork::json_method<cowork::contribute>});
