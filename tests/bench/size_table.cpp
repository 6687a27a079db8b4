#include "bench/size_table.hpp"

#include <iostream>

#include "base/text.hpp"
#include "base/wording.hpp"

namespace cowork::bench {

std::vector<double> SizeTable::add(const std::string &line, int highest_status) {
  const auto words = split(line, ' ');
  auto cases = each_of(profiles_, [&](const TestProfile &profile) {
    return Case{profile.launch({words.begin(), words.end()}),
                [&profile] { std::filesystem::remove_all(profile.root / "fresh"); }, highest_status};
  });
  cases.push_back(node_start());
  auto times = median_times(cases, 9);
  const double unit = times.back();
  times.pop_back();
  rows_ += concat("| `", line, "` |");
  for (double &time : times) rows_ += concat(' ', fixed_text(time /= unit, 2), " |");

  const auto peak_of = [](const Case &timed) { return timed.prepare(), peak_megabytes(timed.launch); };
  const double peak = peak_of(cases[2]);
  rows_ += concat(' ', fixed_text(peak, 0), " |\n");
  slowest_on_usual = std::max(slowest_on_usual, times[1]);
  time_growth_ = std::max(time_growth_, times[2] / times[1]);
  memory_growth_ = std::max(memory_growth_, peak / peak_of(cases[1]));
  return times;
}

void SizeTable::finish(Scorecard &scores, std::string_view what) const {
  scores.at_most(concat("Ten times the ", what, ", worst growth in time"), time_growth_, 12);
  scores.at_most(concat("Ten times the ", what, ", worst growth in memory"), memory_growth_, 12);
  std::cout << "\n| Command, in Node starts | small | usual | ten-times | MB, ten-times |\n|---|--:|--:|--:|--:|\n"
            << rows_ << '\n'
            << std::flush;
}

}  // namespace cowork::bench
