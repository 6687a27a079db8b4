#pragma once

#include <map>

#include "base/files.hpp"
#include "reading.hpp"

namespace cowork::logs {

/// By the path of each file.
using Readings = std::map<std::string, Reading, std::less<>>;

struct StoredReadings {
  Readings readings;
  MappedFile file;  // which their events lie in
};

/// From the cache; none if it is missing or damaged.
StoredReadings load_readings(std::string_view slot);
void store_readings(std::string_view slot, const Readings &readings);

}  // namespace cowork::logs
