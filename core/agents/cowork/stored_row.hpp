#pragma once

#include <optional>

#include "base/error.hpp"

namespace cowork::cowork_os {

/// A row of CoWork's settings, as it is in the database.
struct StoredRow {
  std::string stored, checksum;
  Problem fault;
};

std::optional<StoredRow> stored_row(const Path &profile, std::string_view category);

}  // namespace cowork::cowork_os
