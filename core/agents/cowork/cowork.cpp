#include "cowork.hpp"

#include "answers.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/unicode.hpp"
#include "database.hpp"
#include "locate.hpp"

namespace cowork::cowork_os {
namespace {

constexpr std::string_view only_manifests =
    "CoWork uses a SKILL.md only through a manifest; import the folder in CoWork";

class Cowork final : public Agent {
 public:
  Cowork(Places places, Watch watch) : places_(std::move(places)), watch_(std::move(watch)) {}

  [[nodiscard]] Known<Identity> identity() const override {
    require_profile();
    Known<Identity> known{Identity{
        std::string(product_name),
        "CoWork OS is an AI coworker that runs on its user's machine. It does not take tasks over A2A: this card only "
        "tells what it can do, how its tools behave and what its model costs.",
        clip(places_.installed_version, 60), "https://github.com/CoWork-OS/CoWork-OS"}};
    // With a config, a plain folder is meant as a profile. Its stamp moves when the database comes.
    watch_(places_.profile);
    if (const Problem doubt = why_no_profile(); !doubt.empty())
      known.lacks({"The profile has neither CoWork's database nor a config, so its settings are not known."}, doubt);
    return known;
  }

  [[nodiscard]] Known<std::vector<SkillSource>> skill_sources() const override {
    require_profile();
    const auto stored = settings();
    const bool is_in_use = stored.has_value();
    const Installation installed = installation();
    Known<std::vector<SkillSource>> sources{std::vector<SkillSource>()};
    if (!installed.resources.empty() && is_folder(installed.resources / "skills")) {
      sources.value->push_back({.name = "installation",
                                .folder = installed.resources / "skills",
                                .why_only_manifests = only_manifests,
                                .rank = SkillRank::bundled});
    } else if (is_in_use || !places_.installation.empty()) {
      sources.lacks(
          {"CoWork's installation was not found, so its bundled skills are missing and the built-in tools may "
           "be another release's."},
          Problem(no_installation(), ", so its bundled skills are missing"));
    }
    if (stored) add_external_folders(*stored, sources);
    sources.value->push_back({"profile", places_.profile / "skills", is_in_use ? only_manifests : "", false, true});
    return sources;
  }

  [[nodiscard]] Known<std::vector<Skill>> pack_skills() const override {
    return read_pack_skills(places_.profile, installation(), settings(), watch_);
  }

  [[nodiscard]] Known<std::vector<BuiltInTool>> tools() const override {
    require_profile();
    return read_tools(settings(), places_.installed_version);
  }

  [[nodiscard]] Known<std::vector<ConnectorDefinition>> connectors(ConnectorDetail detail) const override {
    require_profile();
    const auto stored = settings();
    if (!stored) return {std::vector<ConnectorDefinition>()};
    return read_connectors(*stored, detail == ConnectorDetail::with_connections ? installation() : Installation(),
                           detail);
  }

  [[nodiscard]] Known<Permissions> permissions() const override {
    const auto stored = settings();
    if (!stored) return {};
    const Setting mode = stored->derived("permissions", "permission mode", [](JsonView row) {
      return Json(clip(row["defaultMode"].text_or("dangerous_only"), 60));
    });
    if (mode.readable()) return {Permissions{mode.value.string()}};
    Known<Permissions> known{Permissions()};
    mode.explain_in(known, "its permission mode is not known.", "look the mode up in CoWork");
    return known;
  }

  [[nodiscard]] Known<ModelChoice> model() const override {
    const auto stored = settings();
    return stored ? read_model_choice(*stored, places_.installed_version) : Known<ModelChoice>();
  }

  [[nodiscard]] std::vector<Path> price_catalogs() const override {
    std::vector<Path> files;
    if (!places_.installation.empty()) files.push_back(places_.installation / "src/shared/model-metadata.json");
    if (!places_.profile.empty()) files.push_back(places_.profile / "model-metadata-cache.json");
    return files;
  }

  [[nodiscard]] Known<Ledger> ledger(const LedgerQuery &query) const override {
    require_profile();
    if (const Problem doubt = why_no_profile(); !doubt.empty()) return {.reports = {Report::warning(doubt)}};
    if (!has_database()) return {};
    return {read_ledger(places_.profile, query.since_ms)};
  }

  [[nodiscard]] bool keeps_history() const override { return true; }

  [[nodiscard]] Known<std::vector<Task>> history(const HistoryQuery &query) const override {
    if (!has_database()) return {};
    return {read_history(places_.profile, query)};
  }

  [[nodiscard]] std::vector<ModelUse> models_used(size_t count) const override {
    return has_database() ? read_models_used(places_.profile, count) : std::vector<ModelUse>();
  }

  [[nodiscard]] std::optional<OwnPublishing> own_publishing() const override {
    OwnPublishing publishing{"coworkPublishes", control_plane_publishes()};
    if (!publishing.is_on) {
      publishing.advice =
          "CoWork's own Control Plane may publish a card too: its setting cannot be read. Check it in CoWork.";
    } else if (*publishing.is_on) {
      publishing.advice = "CoWork's own Control Plane has publishing on. Turn that off in CoWork, and restart it.";
    }
    return publishing;
  }

  [[nodiscard]] std::vector<Diagnosis> diagnose() const override {
    require_profile();
    const auto stored = settings();
    const bool is_in_use = stored.has_value();
    std::vector<Diagnosis> rows = {
        {"profile", concat(places_.profile, is_in_use ? " (with CoWork's database)" : " (a plain folder)")}};
    if (!installation().resources.empty()) {
      const std::string &version = places_.installed_version;
      rows.push_back(
          {"installation", concat(places_.installation, " (version ", version.empty() ? "unknown" : version, ')')});
    } else if (is_in_use || !places_.installation.empty()) {
      const Problem missing = no_installation();
      rows.push_back({"installation", missing.cause, missing.remedy});
    }
    if (!stored) return rows;
    constexpr std::array categories = {"llm", "mcp", "skills", "builtintools", "plugin-packs", "controlplane"};
    const size_t first = rows.size();
    rows.resize(first + categories.size());
    side_by_side(categories.size(), categories.size(),
                 [&](size_t i) { rows[first + i] = stored->diagnose(categories.at(i)); });
    return rows;
  }

 private:
  void require_profile() const {
    if (places_.profile.empty()) throw no_agent_error(places_.project);
  }

  [[nodiscard]] bool has_database() const {
    if (places_.profile.empty()) return false;
    for (const Path &file : Settings::files_in(places_.profile)) watch_(file);
    return Database::exists_in(places_.profile);
  }

  [[nodiscard]] std::optional<Settings> settings() const {
    return has_database() ? std::optional(Settings(places_.profile, places_.may_use_keychain)) : std::nullopt;
  }

  /// Empty if the folder is one.
  [[nodiscard]] Problem why_no_profile() const {
    if (!places_.config_file.empty() || Database::exists_in(places_.profile)) return {};
    return Problem(places_.profile, " has no ", Database::file_name, " and no cowork-host/config.toml",
                   Remedy("name CoWork's data folder with --user-data-dir, or start CoWork once"));
  }

  [[nodiscard]] Problem no_installation() const {
    const Remedy remedy("name CoWork's npm package or app with --cowork-dir or [cowork] install_dir");
    if (places_.installation.empty()) return Problem("CoWork's installation was not found", remedy);
    return Problem(places_.installation, " is not CoWork's installation: it has no resources/skills", remedy);
  }

  [[nodiscard]] Installation installation() const {
    return Installation::at(places_.installation, places_.installed_version, watch_);
  }

  void add_external_folders(const Settings &stored, Known<std::vector<SkillSource>> &sources) const {
    const Setting setting = stored.derived(
        "skills", "skill folders", [](JsonView row) { return Json(row["externalSkillDirectories"].strings()); });
    if (!setting.readable()) {
      setting.explain_in(sources, "skills in its external folders are missing.",
                         "if CoWork has external skill folders, list them under [plugins.skills] dirs");
    }
    for (const std::string &folder : setting.value.strings()) {
      if (!trim(folder).empty())
        sources.value->push_back({"external", resolve_path(trim(folder), places_.profile), only_manifests});
    }
  }

  [[nodiscard]] std::optional<bool> control_plane_publishes() const {
    try {
      const auto stored = settings();
      if (!stored) return false;
      return stored
          ->derived("controlplane", "control plane",
                    [](JsonView row) { return Json(row["publishAgentCard"].is_true()); })
          .value.boolean();
    } catch (const Error &) {
      return std::nullopt;
    }
  }

  Places places_;
  Watch watch_;
};

}  // namespace

bool is_stricter_mode(std::string_view mode, std::string_view than) {
  // The two in the middle each ask about something that the other does not.
  static const std::map<std::string_view, int> looseness = {{"plan", 0},         {"default", 1},
                                                            {"accept_edits", 2}, {"dangerous_only", 2},
                                                            {"dont_ask", 3},     {"bypass_permissions", 4}};
  return looseness.contains(mode) && looseness.contains(than) && looseness.at(mode) < looseness.at(than);
}

std::unique_ptr<Agent> open(Places places, Watch watch) {
  return std::make_unique<Cowork>(std::move(places), std::move(watch));
}

}  // namespace cowork::cowork_os
