#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cowork {

/// "2026-10-15T08:30:00Z".
std::string iso_time(int64_t epoch_ms);

/// An ISO 8601 date, or date and time, in epoch milliseconds. With no offset it is UTC.
std::optional<int64_t> parse_iso_time(std::string_view text);

}  // namespace cowork
