#include "scope.hpp"

#include "base/iso_time.hpp"
#include "base/unicode.hpp"

namespace cowork {

TaskFilter filter_of(const Request &request) {
  TaskFilter filter;
  if (const Path &project = request.places().project; request.places().is_project_named) {
    // With a slash at its end, nothing would lie in it.
    filter.project = {project.has_filename() ? project : project.parent_path(), real_path(project)};
  }
  if (const JsonView since = request.option("since"); since.exists()) {
    const auto time_ms = parse_iso_time(trim(since.text()), Zone::local);
    if (!time_ms) {
      throw Error("--since: \"", clip(since.text(), 60), "\" is no date",
                  Remedy("write the year first, as in 2027-01-31 or 2027-01-31T09:00"));
    }
    filter.since_ms = *time_ms;
  }
  return filter;
}

std::string scope_text(const TaskFilter &filter) {
  std::string text = filter.project.empty() ? "" : concat(" in ", filter.project.front());
  if (filter.since_ms == INT64_MIN) return text;
  const std::string time = local_time(filter.since_ms);
  return concat(text, " since ", time.ends_with(" 00:00:00") ? local_day(filter.since_ms) : time);
}

}  // namespace cowork
