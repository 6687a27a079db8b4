#pragma once

#include "kit/request.hpp"

namespace cowork {

/// The command `tasks stats`.
Json show_stats(const Request &request);

/// The method `tasks.spent/1`: {costUsd, complete} for all projects over the last `days`, or null with no record.
Json provide_spent(const Request &request);

}  // namespace cowork
