#include "card/details.hpp"

#include "base/files.hpp"
#include "base/masking.hpp"
#include "base/parallel.hpp"
#include "card/schemas.hpp"

namespace cowork {
namespace {

class Presenter {
 public:
  explicit Presenter(const Path &project) {
    for (const auto &[folder, mark] : {std::pair{project, "."}, {home_folder(), "~"}}) {
      for (const Path &spelling : {folder, real_path(folder)}) {
        if (folder.has_relative_path()) marks_.emplace_back(spelling, mark);
      }
    }
    std::ranges::stable_sort(marks_, std::greater(), [](const auto &entry) { return entry.first.size(); });
  }

  /// `key` is the name that `value` has.
  [[nodiscard]] Json present(JsonView value, std::string_view key) const {
    if (is_one_of(key, {"id", "digest", "scripts", "event", "decision", "kind", "runs"})) return value;
    if (key == "origin") return shortened(value.string());
    if (is_one_of(key, {"env", "headers"})) return all_masked(value);
    if (key == "settings") return with_each_part(value, [&](JsonView setting) { return present_setting(setting); });
    if (value.is_string()) return masked_text(shortened(value.string()));
    if (value.is_array() && value.strings().size() == value.size())
      return masked_words(each_of(value.strings(), [&](const std::string &word) { return shortened(word); }));
    if (!value.is_object()) return with_each_part(value, [&](JsonView item) { return present(item, ""); });
    Json result = Json::object();
    for (const auto [name, member] : value.members())
      result.add(name, holds_a_secret(name) ? all_masked(member) : present(member, name));
    return result;
  }

 private:
  /// What names a variable, or is a command that fetches a secret, is none itself.
  static bool holds_a_secret(std::string_view key) {
    const std::string lower = ascii_lower(key);
    const bool only_leads_to_one =
        std::ranges::any_of(std::array{"helper", "refresh", "export", "env_var", "env_key", "env_vars"},
                            [&](std::string_view ending) { return lower.ends_with(ending); });
    return !only_leads_to_one && lower != "key" &&
           (names_a_secret(lower) || lower.ends_with("headers") || lower == "query_params");
  }

  [[nodiscard]] Json present_setting(JsonView setting) const {
    const auto keys = split(setting["key"].text(), '.');
    const bool is_a_variable = std::ranges::any_of(keys, [](std::string_view key) {
      return is_one_of(key, {"env", "set", "query_params"}) || ascii_lower(key).ends_with("headers");
    });
    const bool may_be_secret =
        is_a_variable || holds_a_secret(keys.back()) || keys.back() == "key" || setting["kind"].text() == "unknown";
    return Json::object({{"key", shortened(setting["key"].string())},
                         {"kind", setting["kind"]},
                         {"value", may_be_secret ? all_masked(setting["value"]) : present(setting["value"], "")},
                         {"scripts", setting["scripts"]},
                         {"origin", shortened(setting["origin"].string())}});
  }

  static Json all_masked(JsonView value) {
    if (value.is_string()) return masked_value(value.text());
    return value.number() ? Json(secret_mask) : with_each_part(value, all_masked);
  }

  /// So that the details of two checkouts compare equal.
  [[nodiscard]] std::string shortened(std::string text) const {
    for (const auto &[folder, mark] : marks_)
      text = text == folder ? mark : replace_all(text, concat(folder, '/'), concat(mark, '/'));
    return text;
  }

  std::vector<std::pair<std::string, std::string>> marks_;
};

}  // namespace

Json collect_details(const Setup &setup, const CallOptions &options) {
  const auto plugins = setup.enabled_plugins(Setup::Which::bundled);
  std::vector<Outcome> outcomes(plugins.size());
  side_by_side(plugins.size(), plugins.size(),
               [&](size_t i) { outcomes[i] = run_plugin(setup, plugins[i], "details", {}, options); });
  Json details = Json::object();
  for (const Outcome &outcome : outcomes) {
    if (outcome.failure) throw Error(outcome.failure->detail);
    for (const auto [key, list] : outcome.reply.members()) details.add(key, list);
  }
  return details;
}

void add_details(Json &card, JsonView details, const Path &project) {
  Json capabilities = card["capabilities"];
  Json extensions = capabilities["extensions"];
  extensions.push(Json::object(
      {{"uri", details_uri},
       {"description", "For the card's owner alone: command lines, rules, hooks and settings, with secrets masked."},
       {"required", false},
       {"params", Presenter(project).present(details, "")}}));
  capabilities.set("extensions", std::move(extensions));
  card.set("capabilities", std::move(capabilities));
}

}  // namespace cowork
