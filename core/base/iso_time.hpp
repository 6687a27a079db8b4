#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cowork {

/// "2026-10-15T08:30:00Z".
std::string iso_time(int64_t epoch_ms);

/// "2026-10-15" and "2026-10-15 10:30:00", where the user is.
std::string local_day(int64_t epoch_ms);
std::string local_time(int64_t epoch_ms);

enum class Zone : uint8_t { utc, local };

/// An ISO 8601 date, or date and time, in epoch milliseconds. With no offset it is in `zone`.
std::optional<int64_t> parse_iso_time(std::string_view written, Zone zone = Zone::utc);

}  // namespace cowork
