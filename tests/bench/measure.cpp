#include "bench/measure.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <algorithm>
#include <fstream>
#include <iostream>

#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace cowork::bench {
namespace {

// Not Subprocess, whose guard and pipes would be timed too.
double time_once(const Case &timed) {
  if (timed.prepare) timed.prepare();
  const Descriptor nowhere(open("/dev/null", O_RDWR | O_CLOEXEC));
  const auto start = Clock::now();
  int status = 0;
  waitpid(spawn(timed.launch, {nowhere.get(), nowhere.get(), nowhere.get()}, 0), &status, 0);
  const double elapsed_ms = milliseconds_since(start);
  if (!WIFEXITED(status) || WEXITSTATUS(status) > timed.highest_status) {
    throw Error(timed.launch.program, ' ', join(timed.launch.args, " "),
                " failed: ", test::Running(timed.launch).finish().errors);
  }
  return elapsed_ms;
}

std::string figure(double value) { return fixed_text(value, value >= 100 ? 0 : 2); }

}  // namespace

Case node_start() {
  return {
      {.program = test::tool("node"), .args = {"-e", "0"}, .environment = {{"PATH", environment_variable("PATH")}}}};
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::vector<double> median_times(const std::vector<Case> &cases, int rounds) {
  for (const Case &warm_up : cases) time_once(warm_up);
  std::vector<std::vector<double>> times(cases.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < cases.size(); ++i) times[i].push_back(time_once(cases[i]));
  }
  std::vector<double> medians;
  std::ranges::transform(times, std::back_inserter(medians), median);
  return medians;
}

double peak_megabytes(const Launch &launch) {
  // Through time(1): a child of ours would count this process's memory as its own.
  Launch timed = launch;
  timed.program = "/usr/bin/time";
  timed.args.insert(timed.args.begin(), {"-f", "%M", launch.program});
  return std::stod(std::string(split(trim(test::Running(timed).finish().errors), '\n').back())) * 1024 / 1e6;
}

double processor_seconds(pid_t pid) {
  std::string line;
  std::getline(std::ifstream(concat("/proc/", pid, "/stat")), line);
  const auto fields = split(std::string_view(line).substr(line.rfind(')') + 2), ' ');
  const double ticks = std::stod(std::string(fields.at(11))) + std::stod(std::string(fields.at(12)));
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

double status_megabytes(pid_t pid, std::string_view field) {
  std::ifstream status(concat("/proc/", pid, "/status"));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return std::stod(line.substr(field.size() + 1)) * 1024 / 1e6;
  }
  return 0;
}

void Scorecard::at_most(std::string_view what, double value, double target) {
  judge(what, value, "≤", target, value <= target);
}
void Scorecard::at_least(std::string_view what, double value, double target) {
  judge(what, value, "≥", target, value >= target);
}
void Scorecard::note(std::string_view what, double value) {
  std::cout << "| " << what << " | " << figure(value) << " | |\n" << std::flush;
}

void Scorecard::judge(std::string_view what, double value, std::string_view relation, double target, bool met) {
  misses_ += met ? 0 : 1;
  std::cout << "| " << what << " | " << figure(value) << " | " << relation << ' ' << number_text(target)
            << (met ? "" : " MISSED") << " |\n"
            << std::flush;
}

}  // namespace cowork::bench
