#include "card/merge.hpp"

#include <map>
#include <set>
#include <unordered_set>

#include "base/limits.hpp"
#include "base/ranking.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "card/schemas.hpp"

namespace cowork {
namespace {

constexpr std::string_view tool_hints_description =
    "For each tool, whether it is read-only, destructive and reversible (null means not known, never safe) and where "
    "it runs; the price of the default model; and any gaps in this card.";

class Merger {
 public:
  void take(const Setup &setup, Known<Identity> identity) {
    reports_ = setup.warnings;
    for (const auto &[plugin, gap] : setup.missing_plugins) add_gap({}, plugin, gap);
    for (const Gap &gap : identity.gaps) add_gap({}, {}, gap);
    std::ranges::move(identity.reports, std::back_inserter(reports_));

    const JsonView given = setup.config["card"];
    const auto &[name, description, version, documentation_url] = identity.value.value();
    card_ = Json::object({{"name", given["name"].text_or(name)},
                          {"description", given["description"].text_or(description)},
                          {"supportedInterfaces", Json::array()},
                          {"version", given["version"].text_or(version.empty() ? COWORK_HOST_VERSION : version)}});
    if (const auto url = given["documentation_url"].text_or(documentation_url); !url.empty())
      card_.add("documentationUrl", url);
  }

  void take(const Contribution &part) {
    const std::string &id = part.plugin.id;
    if (part.failure && part.plugin.is_bundled()) throw Error(part.failure->detail, " (plugin ", id, ')');
    for (const auto &[level, message] : part.reports) {
      reports_.push_back({level, part.plugin.is_bundled() ? message : Problem("plugin ", id, ": ", message)});
    }
    if (part.failure) {
      skip(part, *part.failure);
      return;
    }
    for (const Gap &gap : part.gaps) {
      // A plugin need not send the skills that cannot get a place.
      if (part.section() == "skills" && gap.reason == skills_past_the_limit(0).reason) {
        omitted_skills_[id] += gap.count;
        continue;
      }
      add_gap(part.section(), id, gap);
      if (!part.plugin.is_bundled()) warn("plugin ", id, " left a gap: ", gap.reason);
    }
    if (part.section().empty()) return;
    if (part.reply.is_null()) {
      note_no_answer(part);
    } else if (part.section() == "model") {
      sections_["model"] = part.reply;
    } else if (part.section() == "extension") {
      extensions_.push(extension(part.description.extension_uri(), part.description.text(), part.reply));
    } else {
      take_entries(part);
    }
  }

  MergedCard finish() {
    place_skills();
    for (const auto *section : {"skills", "builtInTools", "connectors", "model"}) {
      if (!sections_[section].is_null() || gaps_.find("section", section).exists()) continue;
      add_gap(section, {}, {"No plugin fills this section."});
      warn("no plugin fills the ", section, " section; see `cowork-host plugins list`");
    }
    Json params = Json::object({{"builtInTools", section_or("builtInTools", nullptr)},
                                {"connectors", section_or("connectors", nullptr)},
                                {"model", section_or("model", Json::object({{"class", "unknown"}}))}});
    if (gaps_.size() > 0) params.add("gaps", std::move(gaps_));
    Json extensions = Json::array();
    extensions.push(extension(tool_hints_uri, tool_hints_description, std::move(params)));
    for (const JsonView other : extensions_.items()) extensions.push(other);

    Json card = std::move(card_);
    card.add("capabilities",
             Json::object({{"streaming", false}, {"pushNotifications", false}, {"extensions", std::move(extensions)}}));
    card.add("defaultInputModes", Json::array({"text/plain"}));
    card.add("defaultOutputModes", Json::array({"text/plain"}));
    card.add("skills", section_or("skills", Json::array()));
    if (const auto violations = card_schema().violations(card); !violations.empty()) {
      throw Error("the merged card breaks the A2A schema:", violations_text(violations));
    }
    // A fault in an agent's file bears on several sections.
    std::set<Report> said;
    std::erase_if(reports_, [&](const Report &report) { return !said.insert(report).second; });
    return {std::move(card), std::move(reports_)};
  }

 private:
  static Json extension(std::string_view uri, std::string_view description, Json params) {
    return Json::object(
        {{"uri", uri}, {"description", description}, {"required", false}, {"params", std::move(params)}});
  }

  static Json with_all_members(Json tool) {
    for (const auto *member : {"description", "effects", "network"}) {
      if (!tool[member].exists()) tool.add(member, nullptr);
    }
    return tool;
  }

  void take_entries(const Contribution &part) {
    const std::string_view section = part.section();
    const std::string_view key = section == "builtInTools" ? "name" : "id";
    Json &list = sections_[section];
    if (list.is_null()) list = Json::array();
    size_t repeated = 0;
    for (const JsonView entry : part.reply.items()) {
      if (!identities_[section].insert(entry[key].text()).second) {
        if (++repeated > limits::plugin_messages) continue;
        warn("plugin ", part.plugin.id, ": \"", clip(entry[key].text(), 120), "\" is dropped, because ", section,
             " has an entry with that ", key, " already");
      } else if (section == "skills") {
        skills_.push_back({part.plugin.id, entry});
      } else {
        list.push(section == "builtInTools" ? with_all_members(entry) : Json(entry));
      }
    }
  }

  void place_skills() {
    const auto ranks = each_of(skills_, [](const auto &skill) { return skill.second["rank"].number().value_or(0); });
    const auto placed = get_a_place(ranks, limits::card_skills);
    bool is_full_of_users_own = true;
    for (size_t i = 0; i < skills_.size(); ++i) {
      const auto &[plugin, skill] = skills_[i];
      if (placed[i]) {
        sections_["skills"].push(without_member(skill, "rank"));
        is_full_of_users_own = is_full_of_users_own && ranks[i] == 0;
      } else {
        ++omitted_skills_[plugin];
      }
    }
    for (const auto &[plugin, count] : omitted_skills_) {
      add_gap("skills", plugin, skills_past_the_limit(count));
      // An agent may ship with more than fit, and then its user has nothing to mend.
      reports_.push_back({is_full_of_users_own ? Report::Level::warning : Report::Level::note,
                          Problem("the card lists ", limits::card_skills, " skills and leaves out ", count,
                                  " from plugin ", plugin, Remedy("`cowork-host skills list` shows them all"))});
    }
  }

  void note_no_answer(const Contribution &part) {
    // Our own extension is optional, and says nothing by being absent.
    if (!part.gaps.empty() || (part.plugin.is_bundled() && part.section() == "extension")) return;
    add_gap(part.section(), part.plugin.id, {"The plugin could not tell."});
    warn("plugin ", part.plugin.id, " could not tell what belongs in ", part.section());
  }

  void skip(const Contribution &part, const Failure &failure) {
    add_gap(part.section(), part.plugin.id, {concat("The plugin was skipped: ", failure.reason, '.')});
    warn("plugin ", part.plugin.id, " skipped: ", failure.detail);
  }

  void add_gap(std::string_view section, std::string_view plugin, const Gap &gap) {
    Json entry = Json::object(
        {{"section", Json::text_or_null(section)}, {"plugin", Json::text_or_null(plugin)}, {"reason", gap.reason}});
    if (!gap.subject.empty()) entry.add("subject", gap.subject);
    if (gap.count > 0) entry.add("count", gap.count);
    if (gap.kind == Gap::Kind::left_out) entry.add("omitted", gap.count);
    gaps_.push(std::move(entry));
  }

  template <typename... Parts>
  void warn(const Parts &...parts) {
    reports_.push_back(Report::warning(parts...));
  }

  Json section_or(std::string_view name, Json fallback) {
    return std::move(sections_[name].is_null() ? fallback : sections_[name]);
  }

  Json card_;
  // The views point into the contributions, which outlive this.
  std::map<std::string_view, Json> sections_;
  std::map<std::string_view, std::unordered_set<std::string_view>> identities_;
  std::vector<std::pair<std::string_view, JsonView>> skills_;  // each after its plugin
  std::map<std::string_view, size_t> omitted_skills_;          // by plugin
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
        is_model ? "the model section" : concat("the extension ", part->description.extension_uri());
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

MergedCard merge_card(const Setup &setup, const Contributions &contributions, const Watch &watch) {
  const Contributions settled = settle_claims(contributions);
  Merger merger;
  merger.take(setup, open_agent(setup.places, watch)->identity());
  for (const auto &contribution : settled) merger.take(*contribution);
  return merger.finish();
}

}  // namespace cowork
