#include "coding_agent.hpp"

#include "base/files.hpp"

namespace cowork::coding {

Known<Identity> identity_of(JsonView facts, const Configuration &configuration, const Watch &watch) {
  const std::string version = installed_version(facts, watch);
  Known<Identity> known{Identity{std::string(configuration.name),
                                 concat(facts["about"].text(),
                                        " It does not take tasks over A2A: this card only tells what it can do in one "
                                        "project, what it asks first and what its model costs."),
                                 version.empty() ? "unknown" : version, facts["documentation"].string()},
                        configuration.findings.gaps, configuration.findings.reports};
  if (!version.empty() && is_after(version, facts["version"].text())) {
    known.reports.push_back(Report::note(configuration.name, ' ', version, " is newer than ", facts["version"].text(),
                                         ", whose rules the card follows, so it may have more tools"));
  }
  note_unknown_keys(facts, configuration, known.reports);
  return known;
}

std::vector<Diagnosis> diagnose(JsonView facts, const Configuration &configuration, const Watch &watch) {
  const std::string version = installed_version(facts, watch);
  std::vector<Diagnosis> rows = {
      {"agent", concat(configuration.name, version.empty() ? "" : " ", version, ", read by the rules of ",
                       facts["version"].text())},
      {"project", concat(configuration.around.project, configuration.is_trusted ? " (trusted)" : " (not trusted)")},
      {"user files", configuration.folder}};
  for (const SettingsFile &file : configuration.settings) {
    if (file.fault.empty()) rows.push_back({"settings", file.path});
  }
  return rows;
}

std::atomic<bool> &reads_only_once() {
  static std::atomic<bool> once;
  return once;
}

void add_skill_folder(std::vector<SkillSource> &sources, std::string_view name, const Path &folder,
                      SkillConvention convention, SkillRank rank) {
  if (std::ranges::count(sources, folder, &SkillSource::folder) > 0) return;
  sources.push_back(
      {.name = name, .folder = folder, .must_exist = false, .rank = rank, .convention = std::move(convention)});
}

}  // namespace cowork::coding
