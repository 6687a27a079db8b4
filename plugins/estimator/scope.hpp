#pragma once

#include "kit/request.hpp"

namespace cowork {

/// What --since and --project ask for. Throws at a wrong date.
TaskFilter filter_of(const Request &request);

/// " in /work/shop since 2027-01-01", or less.
std::string scope_text(const TaskFilter &filter);

}  // namespace cowork
