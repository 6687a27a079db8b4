#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "../logs/module.hpp"
#include "facts.hpp"
#include "setup/places.hpp"

namespace cowork::coding {

Known<Identity> identity_of(JsonView facts, const Configuration &configuration, const Watch &watch);
std::vector<Diagnosis> diagnose(JsonView facts, const Configuration &configuration, const Watch &watch);

/// See read_agents_only_once().
std::atomic<bool> &reads_only_once();

/// Folders that an agent searches for skills by its own convention. One that it has already is passed over.
void add_skill_folder(std::vector<SkillSource> &sources, std::string_view name, const Path &folder,
                      SkillConvention convention, SkillRank rank = SkillRank::own);

/// The Agent for a Configuration of one's own, which has `facts()` and a member function for each question.
template <typename Own>
class CodingAgent final : public Agent {
 public:
  CodingAgent(const Places &places, Watch watch) : project_(places.project), watch_(std::move(watch)) {}
  // NOLINTNEXTLINE(performance-unnecessary-value-param): the registry chooses the signature.
  static std::unique_ptr<Agent> open(Places places, Watch watch) {
    return std::make_unique<CodingAgent>(places, std::move(watch));
  }

  [[nodiscard]] Known<Identity> identity() const override { return identity_of(Own::facts(), *read(), watch_); }
  [[nodiscard]] Known<std::vector<SkillSource>> skill_sources() const override { return answer(&Own::skill_sources); }
  [[nodiscard]] Known<std::vector<BuiltInTool>> tools() const override { return answer(&Own::tools); }
  [[nodiscard]] Known<std::vector<ConnectorDefinition>> connectors(ConnectorDetail /*detail*/) const override {
    return answer(&Own::connectors);
  }
  [[nodiscard]] Known<Permissions> permissions() const override { return answer(&Own::permissions); }
  [[nodiscard]] Known<ModelChoice> model() const override { return answer(&Own::model); }
  [[nodiscard]] std::string model_called(const std::string &name) const override {
    return std::string(Own::facts()["aliases"][ascii_lower(name)]["model"].text_or(name));
  }
  [[nodiscard]] Known<Ledger> ledger(const LedgerQuery &query) const override {
    return logs::read_ledger(Own::log_format, Own::log_places({project_, unwatched}), query);
  }
  [[nodiscard]] std::vector<NotableSetting> notable_settings() const override {
    const auto own = read();
    std::vector<NotableSetting> all = own->other_settings;
    for (const SettingsFile &file : own->settings)
      std::ranges::move(notable_settings_in(Own::facts(), file), std::back_inserter(all));
    return all;
  }
  [[nodiscard]] std::vector<Diagnosis> diagnose() const override {
    return coding::diagnose(Own::facts(), *read(), watch_);
  }

 private:
  /// Each plugin asks an Agent of its own, and they all share one reading until a file changes.
  [[nodiscard]] std::shared_ptr<const Own> read() const {
    static std::mutex mutex;
    static std::shared_ptr<const Own> kept;
    static Path kept_for;
    static std::vector<Path> paths;
    static Dependencies rests_on;
    const std::scoped_lock lock(mutex);
    std::ranges::for_each(paths, watch_);
    const auto may_pass = [](const Report &report) { return report.message.may_pass; };
    const bool has_changed = !reads_only_once() && rests_on.changed();
    if (!kept || kept_for != project_ || has_changed || std::ranges::any_of(kept->findings.reports, may_pass)) {
      kept = nullptr;
      paths.clear();
      rests_on = {};
      kept = std::make_shared<const Own>(project_, [&, stamp = rests_on.watch()](const Path &path) {
        paths.push_back(path);
        stamp(path);
        watch_(path);
      });
      kept_for = project_;
    }
    return kept;
  }

  /// A file that has no effect bears on every answer, and not every command asks for the identity.
  template <typename Value>
  Known<Value> answer(Known<Value> (Own::*question)() const) const {
    const auto own = read();
    Known<Value> known = (*own.*question)();
    known.reports.insert(known.reports.begin(), own->findings.reports.begin(), own->findings.reports.end());
    return known;
  }

  Path project_;
  Watch watch_;
};

}  // namespace cowork::coding
