#include "base/iso_time.hpp"

#include <Poco/DateTimeFormat.h>
#include <Poco/DateTimeFormatter.h>
#include <Poco/DateTimeParser.h>
#include <Poco/RegularExpression.h>

namespace cowork {

std::string iso_time(int64_t epoch_ms) {
  return Poco::DateTimeFormatter::format(Poco::Timestamp::fromEpochTime(epoch_ms / 1000),
                                         Poco::DateTimeFormat::ISO8601_FORMAT);
}

std::optional<int64_t> parse_iso_time(std::string_view text) {
  // Poco skips whatever it does not expect: it would read 01/02/2026, and take an offset for the seconds.
  static const Poco::RegularExpression shape(
      R"(^\d{4}-\d\d?-\d\d?([Tt ]\d\d?:\d\d(:\d\d(\.\d+)?)?)? ?(Z|[+-]\d\d(:?\d\d)?)?\z)");
  const std::string whole(text);
  Poco::RegularExpression::MatchVec parts;
  if (shape.match(whole, 0, parts) == 0) return std::nullopt;
  const auto has = [&](size_t group) { return group < parts.size() && parts[group].length > 0; };
  const char *format = has(2) ? "%Y-%m-%d %H:%M:%s%z" : has(1) ? "%Y-%m-%d %H:%M%z" : "%Y-%m-%d%z";
  Poco::DateTime time;
  int offset_s = 0;
  if (!Poco::DateTimeParser::tryParse(format, whole, time, offset_s)) return std::nullopt;
  return time.timestamp().epochMicroseconds() / 1000 - int64_t{offset_s} * 1000;
}

}  // namespace cowork
