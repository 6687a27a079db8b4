#include "base/clock.hpp"

#include <array>
#include <cmath>
#include <cstdlib>
#include <ctime>

namespace cowork {

int64_t now_epoch_ms() { return std::chrono::system_clock::now().time_since_epoch() / 1ms; }

std::string iso_time(int64_t epoch_ms) {
  const time_t seconds = epoch_ms / 1000;
  tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 40> text{};
  return {text.data(), strftime(text.data(), text.size(), "%FT%TZ", &parts)};
}

std::optional<int64_t> parse_iso_time(std::string_view text) {
  const std::string terminated(text);
  tm parts{};
  // %Y alone would take the 01 of 01-02-24 for a year.
  const char *rest = text.find('-') == 4 ? strptime(terminated.c_str(), "%Y-%m-%d", &parts) : nullptr;
  if (rest != nullptr && (*rest == 'T' || *rest == 't' || *rest == ' ')) rest = strptime(rest + 1, "%H:%M", &parts);
  double seconds = 0;
  if (rest != nullptr && *rest == ':') {
    char *end = nullptr;
    seconds = std::strtod(rest + 1, &end);
    rest = end;
  }
  if (rest != nullptr && *rest != '\0') rest = strptime(rest, "%z", &parts);

  using namespace std::chrono;
  const auto date = year(parts.tm_year + 1900) / (parts.tm_mon + 1) / parts.tm_mday;
  if (rest != terminated.c_str() + text.size() || !date.ok() || !std::isfinite(seconds) || seconds < 0 || seconds >= 61)
    return std::nullopt;
  const auto minute = sys_days(date) + hours(parts.tm_hour) + minutes(parts.tm_min) - 1s * parts.tm_gmtoff;
  return minute.time_since_epoch() / 1ms + round<milliseconds>(duration<double>(seconds)).count();
}

}  // namespace cowork
