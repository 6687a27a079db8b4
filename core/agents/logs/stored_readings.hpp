#pragma once

#include <map>

#include "reading.hpp"

namespace cowork::logs {

/// By the path of each file.
using Readings = std::map<std::string, Reading, std::less<>>;

/// From the cache; none if it is missing or damaged.
Readings load_readings(std::string_view slot);
void store_readings(std::string_view slot, const Readings &readings);

}  // namespace cowork::logs
