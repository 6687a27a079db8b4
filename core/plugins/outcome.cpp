#include "plugins/outcome.hpp"

#include <cowork/plugin.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/unicode.hpp"

namespace cowork {

void Outcome::record(Json event) {
  if (event["dependsOn"].exists()) {
    rests_on.add(event["dependsOn"].string(), event["stamp"].integer().value_or(0));
  } else if (event["report"].exists()) {
    const bool note = event["level"].integer() == COWORK_NOTE;
    if (++messages_ <= limits::plugin_messages) {
      reports.push_back((note ? Report::note : Report::warning)(clip(event["report"].text(), 2000)));
    } else if (messages_ == limits::plugin_messages + 1) {
      reports.push_back(
          Report::warning(concat("messages after the first ", limits::plugin_messages, " are not shown")));
    }
  } else if (event["gap"].exists()) {
    std::string reason = clip(event["gap"].text_or("it is incomplete"), 500);
    if (gaps.size() < limits::plugin_messages && std::ranges::count(gaps, reason) == 0)
      gaps.push_back(std::move(reason));
  } else if (const auto seconds = event["expiresIn"].number()) {
    expire_in(std::clamp(*seconds, 0.0, 1e9));
  } else if (event["description"].exists()) {
    description = event.take("description");
  } else if (event["failure"].exists()) {
    fail(clip(event["failure"].text(), 200), event["detail"].string());
  } else if (event["reply"].exists()) {
    reply = event.take("reply");
    finished = true;
  }
}

void Outcome::fail(std::string reason, std::string detail) {
  failure = {std::move(reason), std::move(detail)};
  reply = {};
  finished = true;
}

}  // namespace cowork
