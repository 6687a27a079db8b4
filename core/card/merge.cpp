#include "card/merge.hpp"

#include <map>
#include <unordered_set>

#include "base/limits.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "card/schemas.hpp"

namespace cowork {
namespace {

constexpr std::string_view cowork_description =
    "CoWork OS is an AI coworker that runs on its user's machine. It does not take tasks over A2A: this card only "
    "tells what it can do, how its tools behave and what its model costs.";
constexpr std::string_view other_description =
    "This agent does not take tasks over A2A: the card only tells what it can do, how its tools behave and what its "
    "model costs.";
constexpr std::string_view tool_hints_description =
    "For each tool, whether it is read-only, destructive and reversible (null means not known, never safe) and where "
    "it runs; the price of the default model; and any gaps in this card.";

class Merger {
 public:
  explicit Merger(const Setup &setup) : setup_(setup) {
    for (const std::string &warning : setup.warnings) warn(warning);
    if (!setup.found_all_plugins) add_gap({}, {}, "Some third-party plugins could not be looked for.");
    if (setup.describes_cowork() && setup.profile.folder.empty()) {
      add_gap({}, {}, "No CoWork profile was found.");
      warn(concat("no CoWork profile was found", setup.profile.searched.empty() ? "" : " at ",
                  paths_text(setup.profile.searched), "; name one with --user-data-dir"));
    }
  }

  void take(const Contribution &part) {
    const std::string &id = part.plugin.id;
    if (part.failure && part.plugin.is_bundled()) throw Error(part.failure->detail, " (plugin ", id, ')');
    for (const auto &[level, message] : part.reports) {
      reports_.push_back({level, part.plugin.is_bundled() ? message : concat("plugin ", id, ": ", message)});
    }
    if (part.failure) {
      skip(part, *part.failure);
      return;
    }
    for (const std::string &reason : part.gaps) {
      add_gap(part.section(), id, reason);
      if (!part.plugin.is_bundled()) warn(concat("plugin ", id, " left a gap: ", reason));
    }
    if (part.section().empty()) return;
    if (part.reply.is_null()) {
      note_no_answer(part);
    } else if (part.section() == "model") {
      sections_["model"] = part.reply;
    } else if (part.section() == "extension") {
      extensions_.push(
          extension(part.description["extensionUri"].text(), part.description["description"].text(), part.reply));
    } else {
      take_entries(part);
    }
  }

  MergedCard finish() {
    for (const auto *section : {"skills", "builtInTools", "connectors", "model"}) {
      if (!sections_[section].is_null() || gaps_.find("section", section).exists()) continue;
      add_gap(section, {}, "No plugin fills this section.");
      warn(concat("no plugin fills the ", section, " section; see `cowork-host plugins list`"));
    }
    Json params = Json::object({{"builtInTools", section_or("builtInTools", nullptr)},
                                {"connectors", section_or("connectors", nullptr)},
                                {"model", section_or("model", Json::object({{"class", "unknown"}}))}});
    if (gaps_.size() > 0) params.add("gaps", std::move(gaps_));
    Json extensions = Json::array();
    extensions.push(extension(tool_hints_uri, tool_hints_description, std::move(params)));
    for (const JsonView other : extensions_.items()) extensions.push(other);

    Json card = identity();
    card.add("capabilities",
             Json::object({{"streaming", false}, {"pushNotifications", false}, {"extensions", std::move(extensions)}}));
    card.add("defaultInputModes", Json::array({"text/plain"}));
    card.add("defaultOutputModes", Json::array({"text/plain"}));
    card.add("skills", section_or("skills", Json::array()));
    if (const auto violations = card_schema().violations(card); !violations.empty()) {
      throw Error("the merged card breaks the A2A schema:", violations_text(violations));
    }
    return {std::move(card), std::move(reports_)};
  }

 private:
  static Json extension(std::string_view uri, std::string_view description, Json params) {
    return Json::object(
        {{"uri", uri}, {"description", description}, {"required", false}, {"params", std::move(params)}});
  }

  [[nodiscard]] Json identity() const {
    const JsonView given = setup_.config["card"];
    const bool cowork = setup_.describes_cowork();
    const std::string installed = clip(setup_.installation.version, 60);
    Json card =
        Json::object({{"name", given["name"].text_or("CoWork OS")},
                      {"description", given["description"].text_or(cowork ? cowork_description : other_description)},
                      {"supportedInterfaces", Json::array()},
                      {"version", given["version"].text_or(installed.empty() ? COWORK_HOST_VERSION : installed)}});
    const auto url = given["documentation_url"].text_or(cowork ? "https://github.com/CoWork-OS/CoWork-OS" : "");
    if (!url.empty()) card.add("documentationUrl", url);
    return card;
  }

  void take_entries(const Contribution &part) {
    const std::string_view section = part.section();
    const std::string_view key = section == "builtInTools" ? "name" : "id";
    Json &list = sections_[section];
    if (list.is_null()) list = Json::array();
    size_t omitted = 0;
    size_t repeated = 0;
    for (const JsonView entry : part.reply.items()) {
      if (!identities_[section].insert(entry[key].text()).second) {
        if (++repeated > limits::plugin_messages) continue;
        warn(concat("plugin ", part.plugin.id, ": \"", clip(entry[key].text(), 120), "\" is dropped, because ", section,
                    " has an entry with that ", key, " already"));
      } else if (section == "skills" && list.size() == limits::card_skills) {
        ++omitted;
      } else {
        list.push(entry);
      }
    }
    if (omitted == 0) return;
    add_gap(section, part.plugin.id, concat("The card lists only the first ", limits::card_skills, " skills."),
            omitted);
    warn(concat("the card lists the first ", limits::card_skills, " skills and leaves out ", omitted, " from plugin ",
                part.plugin.id, "; `cowork-host skills list` shows them all"));
  }

  void note_no_answer(const Contribution &part) {
    if (!part.gaps.empty()) return;
    add_gap(part.section(), part.plugin.id, "The plugin could not tell.");
    warn(concat("plugin ", part.plugin.id, " could not tell what belongs in ", part.section()));
  }

  void skip(const Contribution &part, const Failure &failure) {
    add_gap(part.section(), part.plugin.id, concat("The plugin was skipped: ", failure.reason, '.'));
    warn(concat("plugin ", part.plugin.id, " skipped: ", failure.detail));
  }

  void add_gap(std::string_view section, std::string_view plugin, std::string_view reason, size_t omitted = 0) {
    Json gap = Json::object(
        {{"section", Json::text_or_null(section)}, {"plugin", Json::text_or_null(plugin)}, {"reason", reason}});
    if (omitted > 0) gap.add("omitted", omitted);
    gaps_.push(std::move(gap));
  }

  void warn(std::string message) { reports_.push_back(Report::warning(std::move(message))); }

  Json section_or(std::string_view name, Json fallback) {
    return std::move(sections_[name].is_null() ? fallback : sections_[name]);
  }

  const Setup &setup_;
  // The views point into the contributions, which outlive this.
  std::map<std::string_view, Json> sections_;
  std::map<std::string_view, std::unordered_set<std::string_view>> identities_;
  Json extensions_ = Json::array();
  Json gaps_ = Json::array();
  std::vector<Report> reports_;
};

}  // namespace

Contributions settle_claims(Contributions contributions) {
  std::map<std::string, std::string> owners;
  for (auto &part : contributions) {
    const bool is_model = part->section() == "model";
    if (part->failure || (!is_model && part->section() != "extension")) continue;
    const std::string claim =
        is_model ? "the model section" : "the extension " + part->description["extensionUri"].string();
    const auto [owner, is_first] = owners.emplace(claim, part->plugin.id);
    if (is_first) continue;
    auto refused = std::make_shared<Contribution>(*part);
    refused->fail("its section has another owner",
                  concat("plugin ", owner->second, " owns ", claim,
                         "; to hand it over, set enabled = false under [plugins.", owner->second, ']'));
    part = std::move(refused);
  }
  return contributions;
}

MergedCard merge_card(const Setup &setup, const Contributions &contributions) {
  const Contributions settled = settle_claims(contributions);
  Merger merger(setup);
  for (const auto &contribution : settled) merger.take(*contribution);
  return merger.finish();
}

}  // namespace cowork
