#include "plugins/outcome.hpp"

#include "base/unicode.hpp"

namespace cowork {

Report tidied(const Report &report) {
  return {report.level, Problem(clip(report.message.cause, 2000), Remedy(clip(report.message.remedy, 500)))};
}

void Outcome::record(Event event) {
  std::visit(Overloaded{[&](Description &given) { description = std::move(given); },
                        [&](Report &report) { add(report); }, [&](Gap &gap) { add(gap); },
                        [&](DependsOn &input) { rests_on.add(std::move(input.path), input.stamp); },
                        [&](ExpiresIn &expiry) { expire_in(expiry.seconds); }, [](Progress &) {},
                        [&](Answer &answer) {
                          reply = std::move(answer.value);
                          finished = true;
                        },
                        [&](Failure &given) { fail(clip(given.reason, 200), std::move(given.detail)); }},
             event);
}

void Outcome::add(const Report &report) {
  if (reports.size() < limits::plugin_messages) {
    reports.push_back(tidied(report));
  } else if (reports.size() == limits::plugin_messages) {
    reports.push_back(Report::warning("messages after the first ", limits::plugin_messages, " are not shown"));
  }
}

void Outcome::add(const Gap &gap) {
  Gap tidy{clip(gap.reason, 500), clip(gap.subject, 120), gap.count};
  if (tidy.reason.empty()) tidy.reason = "it is incomplete";
  if (gaps.size() < most_gaps && seen_gaps_.insert(tidy).second) gaps.push_back(std::move(tidy));
}

void Outcome::fail(std::string reason, std::string detail) {
  failure = {std::move(reason), std::move(detail)};
  reply = {};
  finished = true;
}

}  // namespace cowork
