#pragma once

#include <set>

#include "base/clock.hpp"
#include "base/limits.hpp"
#include "plugins/event.hpp"

namespace cowork {

/// What came of one job.
struct Outcome {
  Description description;
  Json reply;
  std::optional<Failure> failure;
  bool finished = false;

  std::vector<Report> reports;
  std::vector<Gap> gaps;
  size_t most_gaps = limits::plugin_messages;
  Dependencies rests_on;
  Deadline expires = Deadline::max();
  double elapsed_ms = 0;

  void record(Event event);
  void fail(std::string reason, std::string detail);
  void expire_in(double seconds) { expires = std::min(expires, deadline_in(seconds)); }

 private:
  void add(const Report &report);
  void add(const Gap &gap);

  std::set<Gap> seen_gaps_;
};

/// On one line, and no longer than is worth showing.
Report tidied(const Report &report);

}  // namespace cowork
