#pragma once

#include "support/test_profile.hpp"

namespace cowork::bench {

using test::Args;
using test::TestProfile;

struct Case {
  Launch launch;
  std::function<void()> prepare;  // before each run, and not timed
  int highest_status = 0;
};

/// `node -e 0` with nothing in its environment but PATH: the unit of all command times.
Case node_start();

/// Each case's median in milliseconds. They take turns, so that a busy spell hits all alike.
std::vector<double> median_times(const std::vector<Case> &cases, int rounds);

double median(std::vector<double> values);
double peak_megabytes(const Launch &launch);
/// A figure from /proc/PID/status, such as VmHWM; 0 once the process is gone.
double status_megabytes(pid_t pid, std::string_view field);
/// What a process has used so far, from /proc/PID/stat.
double processor_seconds(pid_t pid);

/// Prints one Markdown row each, and counts the misses.
class Scorecard {
 public:
  void at_most(std::string_view what, double value, double target);
  void at_least(std::string_view what, double value, double target);
  static void note(std::string_view what, double value);
  [[nodiscard]] int misses() const { return misses_; }

 private:
  void judge(std::string_view what, double value, std::string_view relation, double target, bool met);
  int misses_ = 0;
};

}  // namespace cowork::bench
