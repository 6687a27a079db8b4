#pragma once

#include <optional>
#include <vector>

#include "setup/report.hpp"

namespace cowork {

/// An agent's answer. With no value it could not tell, and with gaps the value is incomplete.
template <typename Value>
struct Known {
  std::optional<Value> value;
  std::vector<Gap> gaps;
  std::vector<Report> reports;

  /// Each gap comes with a warning that says what to do.
  Known &lacks(Gap gap, const Problem &problem) {
    gaps.push_back(std::move(gap));
    reports.push_back(Report::warning(problem));
    return *this;
  }
};

}  // namespace cowork
