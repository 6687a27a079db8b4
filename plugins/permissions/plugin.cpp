#include "base/unicode.hpp"
#include "embedded/describe.hpp"
#include "kit/digests.hpp"
#include "kit/request.hpp"

namespace cowork {
namespace {

Json sandbox_json(const Sandbox &sandbox) {
  return Json::object(
      {{"writes", Sandbox::writes_names.at(static_cast<size_t>(sandbox.writes))}, {"network", sandbox.network}});
}

Json asks_json(const std::map<std::string, Asks> &asks) {
  Json table = Json::object();
  for (const auto &[name, answer] : asks) table.add(name, asks_names.at(static_cast<size_t>(answer)));
  return table;
}

Json counts_json(const std::vector<Hook> &hooks) {
  std::map<std::string, size_t> counts;
  for (const Hook &hook : hooks) {
    if (hook.runs) ++counts[clip(hook.event, 60)];
  }
  Json table = Json::object();
  for (const auto &[event, count] : counts) table.add(event, count);
  return table;
}

Json contribute(const Request &request) {
  const auto permissions = request.take(request.agent().permissions());
  if (!permissions) return {};
  const auto &[mode, sandbox, asks, hooks, rules] = *permissions;
  return Json::object({{"mode", Json::text_or_null(clip(mode, 60))},
                       {"sandbox", sandbox ? sandbox_json(*sandbox) : Json()},
                       {"asks", asks ? asks_json(*asks) : Json()},
                       {"hooks", hooks ? counts_json(*hooks) : Json()}});
}

Json details(const Request &request) {
  const Permissions permissions = request.agent().permissions().value.value_or(Permissions());
  LineFinder lines;
  const auto scripts_of = [&](const std::string &command) {
    return script_digests(split_command(command), request.places().project);
  };
  const auto rule_json = [&](const PermissionRule &rule) {
    return Json::object({{"decision", rule.decision}, {"rule", rule.text}, {"origin", lines.place_of(rule.origin)}});
  };
  const auto hook_json = [&](const Hook &hook) {
    return Json::object({{"event", hook.event},
                         {"matcher", hook.matcher},
                         {"command", hook.command},
                         {"runs", hook.runs},
                         {"scripts", scripts_of(hook.command)},
                         {"other", hook.other_keys},
                         {"origin", lines.place_of(hook.origin)}});
  };
  const auto setting_json = [&](const NotableSetting &setting) {
    Json entry = setting.to_json(lines);
    if (setting.kind == "runs-command" && setting.value.is_string())
      entry.add("scripts", scripts_of(setting.value.string()));
    return entry;
  };
  return Json::object({{"rules", each_of(permissions.rules, rule_json)},
                       {"hooks", each_of(permissions.hooks.value_or(std::vector<Hook>()), hook_json)},
                       {"settings", each_of(request.agent().notable_settings(), setting_json)}});
}

}  // namespace
}  // namespace cowork

COWORK_PLUGIN({"describe", cowork::described_by<embedded::describe>},
              {"contribute", cowork::json_method<cowork::contribute>},
              {"details", cowork::json_method<cowork::details>});
