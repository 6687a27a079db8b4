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
#include "profile/request.hpp"

namespace cowork {
namespace {

class Examination {
 public:
  explicit Examination(const Places &places) {
    attempt("setup", [&] {
      const Setup setup(places);
      folders(setup);
      attempt("database", [&] { settings(setup); });
      plugins(setup);
      publishing(setup);
      attempt("signing", [&] { signing(setup); });
    });
  }

  Json findings = Json::array();
  bool failed = false;

 private:
  void add(std::string_view subject, std::string_view state, std::string_view remedy = {}) {
    findings.push(finding(subject, state, remedy));
  }

  /// A message ends in its remedy, after a semicolon.
  void add_problem(std::string_view subject, std::string_view message) {
    const size_t mark = message.rfind("; ");
    add(subject, message.substr(0, mark),
        mark == std::string_view::npos ? "mend what it names" : message.substr(mark + 2));
  }

  template <typename Step>
  void attempt(std::string_view subject, const Step &step) {
    try {
      step();
    } catch (const Error &error) {
      failed = true;
      add_problem(subject, error.what());
    }
  }

  void folders(const Setup &setup) {
    if (setup.profile.folder.empty()) {
      add("profile", "none at " + paths_text(setup.profile.searched), "name one with --user-data-dir");
    } else {
      add("profile",
          concat(setup.profile.folder, setup.has_database() ? " (with CoWork's database)" : " (a plain folder)"));
    }
    add("config", setup.config_file.empty() ? "none" : setup.config_file.native());
    add("state", setup.state_dir.empty() ? "none" : setup.state_dir.native());
    if (!setup.installation.folder.empty()) {
      add("installation",
          concat(setup.installation.folder, " (version ", Json(setup.installation.version).text_or("unknown"), ')'));
    } else if (setup.describes_cowork()) {
      add("installation", "not found", setup.has_database() ? "name it with --cowork-dir or [cowork] install_dir" : "");
    }
    for (const std::string &warning : setup.warnings) add_problem("plugins", warning);
  }

  void settings(const Setup &setup) {
    if (!setup.has_database()) return;
    constexpr std::array categories = {"llm", "mcp", "skills", "controlplane"};
    std::array<Setting, categories.size()> rows;
    side_by_side(rows.size(), rows.size(), [&](size_t i) {
      rows.at(i) = derived_setting(setup.profile.folder, categories.at(i), concat("readable ", categories.at(i)),
                                   [](JsonView) { return Json(true); });
    });
    for (size_t i = 0; i < rows.size(); ++i) {
      const std::string subject = concat(categories.at(i), " settings");
      const Setting &row = rows.at(i);
      if (row.readable()) {
        add(subject, row.state == Setting::State::read ? "read" : "absent, so CoWork's defaults apply");
      } else {
        add(subject, row.problem,
            row.state == Setting::State::sealed ? "give the same facts in the config"
                                                : "restore .cowork-machine-id, or save these settings again in CoWork");
      }
    }
  }

  void plugins(const Setup &setup) {
    const CallOptions options = until_stopped();
    const Contributions parts = settle_claims(contribute_all(setup, options));
    std::vector<Outcome> diagnoses(parts.size());
    side_by_side(parts.size(), parts.size(), [&](size_t i) {
      if (!parts[i]->failure) diagnoses[i] = run_plugin(setup, parts[i]->plugin, "diagnose", {}, options);
    });
    end_if_stopped();
    for (size_t i = 0; i < parts.size(); ++i) plugin(*parts[i], diagnoses[i]);
    for (const PluginFile &off : setup.plugins) {
      if (setup.config_of(off)["enabled"].is_false()) add("plugin " + off.id, "switched off in the config");
    }
  }

  void plugin(const Contribution &part, const Outcome &diagnosis) {
    const std::string subject = "plugin " + part.plugin.id;
    if (const auto &failure = part.failure ? part.failure : diagnosis.failure) {
      failed = true;
      add(subject, failure->detail,
          part.plugin.is_bundled() ? "mend that; there is no card until then"
                                   : concat("mend or remove ", part.plugin.path));
      return;
    }
    add(subject, concat(part.description["version"].text(), ", ", origin_name(part.plugin.origin)));
    for (const Report &report : part.reports) {
      if (report.level == Report::Level::warning) add_problem(subject, report.message);
    }
    for (const JsonView row : diagnosis.reply.items())
      add(row["subject"].text_or(subject), row["state"].text(), row["remedy"].text());
  }

  void publishing(const Setup &setup) {
    const PublishSwitch publishing(setup.state());
    const auto server = ListenAddress::running(setup.state());
    if (const std::string fault = publishing.fault(); !fault.empty())
      add("publishing", fault, "run `cowork-host agent-card publish on` or `off`");
    add("publishing",
        concat(publishing.is_on() ? "on" : "off",
               server ? ", with a server at " + server->card_url() : ", with no server running"),
        publishing.is_on() && !server ? "run `cowork-host serve`" : "");
  }

  void signing(const Setup &setup) {
    Dependencies unused;
    const auto key = signing_key(setup, unused);
    add("signing", key ? concat(key->algorithm(), ", key ", key->public_jwk()["kid"].text())
                       : "no key, so the card is not signed");
  }
};

}  // namespace

int doctor(const Invocation &invocation) {
  const Examination examination(invocation.places);
  std::vector<std::vector<std::string>> table;
  size_t problems = 0;
  for (const JsonView row : examination.findings.items()) {
    table.push_back({row["remedy"].is_null() ? "ok" : "!!", row["subject"].string(), clip(row["state"].text())});
    if (row["remedy"].is_null()) continue;
    table.push_back({"", "", "Remedy: " + row["remedy"].string()});
    ++problems;
  }
  console::print_result(invocation.wants_json(), examination.findings,
                        concat(table_text(table), '\n', counted(problems, "problem"), '\n'));
  return examination.failed || (problems > 0 && invocation.options["strict"].exists()) ? exit_said_no : exit_done;
}

}  // namespace cowork
