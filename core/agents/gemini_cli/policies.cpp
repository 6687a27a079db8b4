#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_write.hpp"
#include "gemini_cli.hpp"

namespace cowork::gemini_cli {
namespace {

using coding::FileReader;

constexpr int extension_tier = 2000, user_tier = 4000, admin_tier = 5000;

std::string current_name(std::string_view tool) {
  return std::string(GeminiCli::facts()["old_names"][tool].text_or(tool));
}

std::vector<std::string> one_or_many(JsonView value) {
  return value.is_string() ? std::vector{value.string()} : value.strings();
}

std::vector<Policy> policies_in(JsonView document, int tier, const Path &file) {
  require_sound_policies(document);
  std::vector<Policy> policies;
  for (size_t i = 0; document["rule"].at(i).exists(); ++i) {
    const JsonView rule = document["rule"].at(i);
    const std::string_view decision = rule["decision"].text();
    const int64_t priority = rule["priority"].integer().value_or(-1);
    // An extension cannot approve its own tools.
    if (tier == extension_tier && decision == "allow") continue;
    std::vector<std::string> conditions;
    for (const auto *key : {"commandPrefix", "commandRegex", "argsPattern", "toolAnnotations", "subagent"}) {
      if (rule[key].exists())
        conditions.push_back(concat(key, ' ', rule[key].is_string() ? rule[key].string() : compact_json(rule[key])));
    }
    if (rule["interactive"].is_false()) continue;
    // We have not seen what it makes of a rule that names no tool, so such a one restrains nothing.
    if (!rule["toolName"].exists() && !rule["mcpName"].exists() && decision != "allow") continue;
    for (const std::string &tool :
         rule["toolName"].exists() ? one_or_many(rule["toolName"]) : std::vector<std::string>{"*"}) {
      policies.push_back({tier + static_cast<int>(priority),
                          current_name(tool),
                          rule["mcpName"].string(),
                          decision_of(decision),
                          rule["modes"].strings(),
                          join(conditions, ", "),
                          {file, concat("/rule/", i)}});
    }
  }
  return policies;
}

void add_files(const Path &place, int tier, const FileReader &reader, std::vector<Policy> &policies) {
  for (const Path &file : place.extension() == ".toml" ? std::vector{place} : reader.entries(place, ".toml")) {
    static_cast<void>(reader.values(file, [&](std::string_view text) {
      const Json document = parse_toml(text);
      std::ranges::move(policies_in(document, tier, file), std::back_inserter(policies));
      return Json();
    }));
  }
}

/// An entry of a setting is "tool" or "tool(prefix)".
void add_setting(const SettingsFile &file, std::string_view dotted, int priority, std::string_view decision,
                 std::vector<Policy> &policies) {
  for (const std::string &entry : coding::at_path(file.values, dotted).strings()) {
    const size_t open = entry.ends_with(')') ? entry.find('(') : std::string::npos;
    Policy policy{.priority = user_tier + priority,
                  .tool = current_name(entry.substr(0, open)),
                  .decision = decision,
                  .origin = {file.path, '/' + replace_all(dotted, ".", "/"), entry}};
    if (open != std::string::npos && decision == "allow") {
      // Allowing one prefix refuses the other commands.
      policies.push_back({.priority = policy.priority - 1, .tool = policy.tool, .decision = "deny"});
    }
    if (open != std::string::npos)
      policy.condition = "commandPrefix " + entry.substr(open + 1, entry.size() - open - 2);
    policies.push_back(std::move(policy));
  }
}

}  // namespace

std::string_view decision_of(std::string_view written) {
  return written == "allow" ? "allow" : written == "deny" ? "deny" : "ask";
}

void require_sound_policies(JsonView document) {
  for (size_t i = 0; document["rule"].at(i).exists(); ++i) {
    const JsonView rule = document["rule"].at(i);
    const int64_t priority = rule["priority"].integer().value_or(-1);
    if (!is_one_of(rule["decision"].text(), {"allow", "ask_user", "deny"}))
      throw Error("rule ", i + 1, " needs a decision of allow, ask_user or deny");
    if (priority < 0 || priority > 999) throw Error("rule ", i + 1, " needs a priority from 0 to 999");
    if (rule["modes"].exists() && !rule["modes"].is_array())
      throw Error("the modes of rule ", i + 1, " must be a list");
  }
}

std::vector<Policy> read_policies(GeminiCli &gemini, const FileReader &reader) {
  std::vector<Policy> policies;
  for (const Extension &extension : gemini.extensions) {
    add_files(extension.folder / "policies", extension_tier, reader, policies);
    add_setting(extension.manifest, "excludeTools", 400, "deny", policies);
  }
  const auto add_named = [&](const std::vector<std::string> &places, int tier) {
    for (const std::string &written : places) {
      const Path place = resolve_path(with_variables_filled(written, {.forms = {"$V", "${V}"}}), gemini.around.project);
      if (!reader.exists(place))
        gemini.warn(place, ": Gemini CLI's settings name this for policies, and it is not there",
                    Remedy("correct the path"));
      add_files(place, tier, reader, policies);
    }
  };
  const auto named = gemini.all_of("policyPaths");
  if (named.empty()) add_files(gemini.folder / "policies", user_tier, reader, policies);
  add_named(named, user_tier);
  add_files(gemini.managed / "policies", admin_tier, reader, policies);
  add_named(gemini.all_of("adminPolicyPaths"), admin_tier);

  for (const SettingsFile &file : gemini.settings) {
    const auto is_in_force = [&](std::string_view dotted) {
      return gemini[dotted].is_array() && &coding::at_path(file.values, dotted).raw() == &gemini[dotted].raw();
    };
    add_setting(file, "tools.exclude", 400, "deny", policies);
    if (is_in_force("tools.confirmationRequired"))
      add_setting(file, "tools.confirmationRequired", 350, "ask", policies);
    if (is_in_force("tools.allowed")) add_setting(file, "tools.allowed", 300, "allow", policies);
    if (is_in_force("tools.core")) {
      add_setting(file, "tools.core", 250, "allow", policies);
      policies.push_back({.priority = user_tier + 240, .tool = "*", .decision = "deny"});
    }
  }
  std::ranges::stable_sort(policies, {}, &Policy::priority);
  return policies;
}

}  // namespace cowork::gemini_cli
