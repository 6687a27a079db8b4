#include "card/details.hpp"

#include "base/files.hpp"
#include "base/masked_json.hpp"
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
    if (is_one_of(key, {"agent", "id", "digest", "scripts", "event", "decision", "kind", "runs"})) return value;
    if (key == "origin") return shortened(value.string());
    if (key == "settings") return with_each_part(value, [&](JsonView setting) { return present_setting(setting); });
    if (!is_one_of(key, {"", "connectors", "rules", "hooks", "skills"})) {
      const Json plain = with_short_paths(value);
      return masked_setting(plain, std::array{key}, false);
    }
    if (!value.is_object()) return with_each_part(value, [&](JsonView item) { return present(item, ""); });
    Json result = Json::object();
    for (const auto [name, member] : value.members()) result.add(name, present(member, name));
    return result;
  }

 private:
  [[nodiscard]] Json with_short_paths(JsonView value) const {
    if (value.is_string()) return shortened(value.string());
    return with_each_part(value, [&](JsonView part) { return with_short_paths(part); });
  }

  [[nodiscard]] Json present_setting(JsonView setting) const {
    const Json value = with_short_paths(setting["value"]);
    return Json::object(
        {{"key", shortened(setting["key"].string())},
         {"kind", setting["kind"]},
         {"value", masked_setting(value, split(setting["key"].text(), '.'), setting["kind"].text() == "unknown")},
         {"scripts", setting["scripts"]},
         {"origin", shortened(setting["origin"].string())}});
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
  Json details = Json::object({{"agent", setup.places.agent}});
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
