#pragma once

#include <array>

#include "bench/profiles.hpp"

namespace cowork::bench {

inline constexpr std::array sizes = {small, usual, large};
using Profiles = std::array<TestProfile, sizes.size()>;

/// Times commands on an input of each size, and prints them as one table.
class SizeTable {
 public:
  explicit SizeTable(const Profiles &profiles) : profiles_(profiles) {}

  /// Returns the times in Node starts. A folder `fresh` is removed before each run.
  std::vector<double> add(const std::string &line, int highest_status = 0);
  /// `what` names the inputs, in the rows about growth.
  void finish(Scorecard &scores, std::string_view what) const;

  double slowest_on_usual = 0;

 private:
  const Profiles &profiles_;
  std::string rows_;
  double time_growth_ = 0, memory_growth_ = 0;
};

}  // namespace cowork::bench
