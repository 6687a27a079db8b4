#pragma once

#include <cstdint>
#include <string>

namespace cowork {

/// How a task on one model ended. An estimate may hold millions of these.
struct Ending {
  int64_t time_ms = 0;  // of its latest call
  bool completed = false;
  uint32_t arrival = 0;    // orders those of one time
  double cost_usd = -1;    // negative if not recorded
  double duration_ms = 0;  // not positive if not recorded
};

struct Task : Ending {
  std::string provider;  // empty if not recorded
};

struct HistoryQuery {
  std::string model;
  size_t count = SIZE_MAX;  // of the latest tasks
};

struct ModelUse {
  std::string model;
  int64_t time_ms = 0;
};

}  // namespace cowork
