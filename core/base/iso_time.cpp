#include "base/iso_time.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>

namespace cowork {
namespace {

/// Takes the parts of a time from the front of a text. Poco's parser skips whatever it does not expect, and is
/// too slow for each line of a log.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool take(std::string_view choices) {
    const bool found = !rest_.empty() && std::ranges::find(choices, rest_.front()) != choices.end();
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }
  void require(std::string_view choices) { is_good_ = take(choices) && is_good_; }
  [[nodiscard]] bool at_digit(size_t ahead = 0) const {
    return ahead < rest_.size() && rest_[ahead] >= '0' && rest_[ahead] <= '9';
  }
  int number(int fewest_digits, int most_digits, int largest) {
    int value = 0;
    int digits = 0;
    for (; digits < most_digits && at_digit(); ++digits, rest_.remove_prefix(1)) value = 10 * value + rest_[0] - '0';
    is_good_ = is_good_ && digits >= fewest_digits && value <= largest;
    return value;
  }
  [[nodiscard]] bool is_done() const { return is_good_ && rest_.empty(); }

 private:
  std::string_view rest_;
  bool is_good_ = true;
};

int64_t time_of_day_ms(Scanner &text) {
  int64_t ms = 3'600'000L * text.number(1, 2, 23);
  text.require(":");
  ms += 60'000L * text.number(2, 2, 59);
  if (!text.take(":")) return ms;
  ms += 1000L * text.number(2, 2, 60);
  if (!text.take(".")) return ms;
  ms += 100L * text.number(1, 1, 9);
  for (int64_t worth = 10; text.at_digit(); worth /= 10) ms += worth * text.number(1, 1, 9);
  return ms;
}

/// Nothing if none is given.
std::optional<int64_t> offset_ms(Scanner &text) {
  if (text.take("Z")) return 0;
  const int64_t sign = text.take("-") ? -1 : text.take("+") ? 1 : 0;
  if (sign == 0) return std::nullopt;
  const int hours = text.number(2, 2, 23);
  const int minutes = text.take(":") || text.at_digit() ? text.number(2, 2, 59) : 0;
  return sign * (60 * hours + minutes) * 60'000;
}

std::string formatted(int64_t epoch_ms, const char *format, std::tm *(*split)(const time_t *, std::tm *)) {
  const time_t seconds = epoch_ms / 1000;
  std::tm parts{};
  split(&seconds, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

}  // namespace

std::string iso_time(int64_t epoch_ms) { return formatted(epoch_ms, "%Y-%m-%dT%H:%M:%SZ", gmtime_r); }
std::string local_day(int64_t epoch_ms) { return formatted(epoch_ms, "%Y-%m-%d", localtime_r); }
std::string local_time(int64_t epoch_ms) { return formatted(epoch_ms, "%Y-%m-%d %H:%M:%S", localtime_r); }

std::optional<int64_t> parse_iso_time(std::string_view written, Zone zone) {
  namespace chrono = std::chrono;
  Scanner text(written);
  const chrono::year year(text.number(4, 4, 9999));
  text.require("-");
  const int month = text.number(1, 2, 12);
  text.require("-");
  const auto date = year / month / text.number(1, 2, 31);
  const int64_t into_day_ms = text.at_digit(1) && text.take("Tt ") ? time_of_day_ms(text) : 0;
  text.take(" ");
  const auto offset = offset_ms(text);
  if (!text.is_done() || !date.ok()) return std::nullopt;

  const int64_t on_the_clock_ms = chrono::milliseconds(chrono::sys_days(date).time_since_epoch()).count() + into_day_ms;
  if (offset || zone == Zone::utc) return on_the_clock_ms - offset.value_or(0);
  const time_t seconds = on_the_clock_ms / 1000;
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  parts.tm_isdst = -1;
  return 1000 * std::mktime(&parts) + on_the_clock_ms % 1000;
}

}  // namespace cowork
