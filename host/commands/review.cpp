#include "review/review.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "commands/commands.hpp"
#include "views/findings.hpp"

namespace cowork {
namespace {

bool fails(const review::Finding &finding, std::string_view fail_on) {
  if (fail_on == "never" || finding.waived_because) return false;
  return fail_on == "any" || finding.breaks_policy || (fail_on == "risk" && finding.is_risk);
}

/// JSON is often printed to a runner's log too.
std::string json_for_a_log(const JsonView &value) { return replace_all(pretty_json(value), "##[", "##\\u005b"); }

}  // namespace

int review_change(const Invocation &invocation) {
  const JsonView base = invocation.options["base"];
  if (base.exists() && trim(base.text()).empty())
    throw Error("--base is empty", Remedy("name a commit or a folder, or leave it out to review the whole project"));
  const review::Review review =
      review::review_project(real_path(project_of(invocation.global)), base.string(), invocation.global.value("agent"));
  for (const Report &report : review.reports) console::report({report.level, Problem(defused(report.message.text()))});

  const std::string &format = invocation.format;
  if (is_one_of(format, {"json", "sarif"}) && !review.ignored_files.empty()) console::note(review_summary(review));
  console::print_verbatim(format == "json"
                              ? json_for_a_log(Json::object({{"findings", findings_json(review.findings)}}))
                          : format == "sarif"    ? json_for_a_log(findings_sarif(review))
                          : format == "markdown" ? findings_markdown(review)
                          : format == "github"   ? findings_annotations(review)
                                                 : findings_text(review, console::takes_colour()));
  const std::string_view fail_on = invocation.options["fail-on"].text_or("risk");
  const auto fails_it = [&](const review::Finding &finding) { return fails(finding, fail_on); };
  return std::ranges::any_of(review.findings, fails_it) ? exit_said_no : exit_done;
}

}  // namespace cowork
