#include <set>

#include "base/parallel.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "card/merge.hpp"
#include "card/publishing.hpp"
#include "card/signing.hpp"
#include "cli/console.hpp"
#include "cli/stop_signal.hpp"
#include "commands/commands.hpp"
#include "http/address.hpp"

namespace cowork {
namespace {

struct Examination {
  std::vector<Diagnosis> rows;
  bool failed = false;
  std::set<Report> said;

  void add(std::string subject, const Problem &problem) {
    rows.push_back({std::move(subject), problem.cause, problem.remedy.empty() ? "mend what it names" : problem.remedy});
  }

  void add(const std::string &subject, const std::vector<Report> &reports) {
    for (const Report &report : reports) {
      // A fault in an agent's file bears on several plugins.
      if (report.level == Report::Level::warning && said.insert(report).second) add(subject, report.message);
    }
  }

  /// False if `step` failed, which is then a row.
  bool attempt(std::string subject, const std::function<void()> &step) {
    try {
      step();
      return true;
    } catch (const Error &error) {
      failed = true;
      add(std::move(subject), error.problem());
      return false;
    }
  }
};

void examine_agent(const Agent &agent, Examination &found) {
  std::ranges::move(agent.diagnose(), std::back_inserter(found.rows));
  const auto permissions = agent.permissions();
  if (permissions.value && !permissions.value->mode.empty())
    found.rows.push_back({"permissions", "mode " + permissions.value->mode});
}

void examine_plugin(const Contribution &part, const Outcome &diagnosis, Examination &found) {
  const std::string subject = "plugin " + part.plugin.id;
  if (const auto &failure = part.failure ? part.failure : diagnosis.failure) {
    found.failed = true;
    found.rows.push_back({subject, failure->detail,
                          part.plugin.is_bundled() ? "mend that; there is no card until then"
                                                   : concat("mend or remove ", part.plugin.path)});
    return;
  }
  found.rows.push_back({subject, concat(part.description.version(), ", ", origin_name(part.plugin.origin))});
  found.add(subject, part.reports);
  for (const JsonView row : diagnosis.reply.items())
    found.rows.push_back({std::string(row["subject"].text_or(subject)), row["state"].string(), row["remedy"].string()});
}

void examine_plugins(const Setup &setup, Examination &found) {
  found.add("plugins", setup.warnings);
  const CallOptions options = until_stopped();
  const Contributions parts = settle_claims(contribute_all(setup, options));
  std::vector<Outcome> diagnoses(parts.size());
  side_by_side(parts.size(), parts.size(), [&](size_t i) {
    if (!parts[i]->failure) diagnoses[i] = run_plugin(setup, parts[i]->plugin, "diagnose", {}, options);
  });
  end_if_stopped();
  for (size_t i = 0; i < parts.size(); ++i) examine_plugin(*parts[i], diagnoses[i], found);
  for (const PluginFile &plugin : setup.plugins) {
    if (!setup.is_enabled(plugin)) found.rows.push_back({"plugin " + plugin.id, "switched off in the config"});
  }
}

void examine_publishing(const Setup &setup, Examination &found) {
  const PublishSwitch publishing(setup.state());
  const auto server = ListenAddress::running(setup.state());
  if (const std::string fault = publishing.fault(); !fault.empty())
    found.rows.push_back({"publishing", fault, "run `cowork-host agent-card publish on` or `off`"});
  found.rows.push_back({"publishing",
                        concat(publishing.is_on() ? "on" : "off",
                               server ? ", with a server at " + server->card_url() : ", with no server running"),
                        publishing.is_on() && !server ? "run `cowork-host serve`" : ""});
}

Examination examine(const GlobalOptions &options) {
  read_agents_only_once();
  Examination found;
  Setup setup;
  if (!found.attempt("setup", [&] { setup = load_setup(options); })) return found;
  const auto agent = open_agent(setup.places);
  if (!found.attempt("profile", [&] { found.add("agent", agent->identity().reports); })) return found;
  found.attempt("agent", [&] { examine_agent(*agent, found); });
  const Places &places = setup.places;
  found.rows.push_back(
      {"config", concat(places.config_file.empty() ? "none; you can write " : "", places.config_to_edit())});
  found.rows.push_back({"state", places.state_dir.empty() ? "none" : places.state_dir.native()});
  examine_plugins(setup, found);
  examine_publishing(setup, found);
  found.attempt("signing", [&] {
    const auto key = signing_key(setup);
    found.rows.push_back({"signing", key ? concat(key->algorithm(), ", key ", key->public_jwk()["kid"].string())
                                         : "no key, so the card is not signed"});
  });
  return found;
}

}  // namespace

int doctor(const Invocation &invocation) {
  const auto [rows, failed, said] = examine(invocation.global);
  std::vector<std::vector<std::string>> table;
  size_t problems = 0;
  for (const auto &[subject, state, remedy] : rows) {
    table.push_back({remedy.empty() ? "ok" : "!!", subject, clip(state)});
    if (remedy.empty()) continue;
    table.push_back({"", "", "Remedy: " + remedy});
    ++problems;
  }
  console::print_result(invocation.wants_json(), Json(each_of(rows, &Diagnosis::to_json)),
                        concat(table_text(table), '\n', counted(problems, "problem"), '\n'));
  return failed || (problems > 0 && invocation.options["strict"].exists()) ? exit_said_no : exit_done;
}

}  // namespace cowork
