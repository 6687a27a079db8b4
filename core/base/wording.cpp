#include "base/wording.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork {

std::string counted(size_t count, std::string_view noun) { return concat(count, ' ', noun, count == 1 ? "" : "s"); }

std::string size_text(size_t bytes) {
  return bytes >= limits::mib ? concat(bytes / limits::mib, " MiB") : concat(bytes / limits::kib, " KiB");
}

std::string paths_text(const std::vector<Path> &paths) {
  return join(std::vector<std::string>(paths.begin(), paths.end()), " or ");
}

std::string listed(std::vector<std::string> names) {
  if (names.size() < 2) return join(names, "");
  const std::string last = std::move(names.back());
  names.pop_back();
  return concat(join(names, ", "), " and ", last);
}

std::string fixed_text(double number, int decimals) {
  // printf alone rounds an exact half to even.
  const double scale = std::pow(10.0, decimals);
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.*f", decimals, std::round(number * scale) / scale);
  return text.data();
}

std::string money_text(double dollars) { return "$" + fixed_text(dollars, dollars >= 1 ? 2 : 4); }

std::string spent_text(std::optional<double> dollars, bool is_complete) {
  return dollars ? concat(is_complete ? "" : "at least ", *dollars == 0 ? "$0" : money_text(*dollars)) : "unpriced";
}

std::string duration_text(double milliseconds) {
  if (milliseconds < 59'500) return fixed_text(std::max(1.0, milliseconds / 1000), 0) + " s";
  const double minutes = std::round(milliseconds / 60'000);
  if (minutes < 60) return fixed_text(minutes, 0) + " min";
  if (minutes >= 48 * 60) return fixed_text(minutes / (24 * 60), 0) + " days";
  return concat(fixed_text(std::floor(minutes / 60), 0), " h ", fixed_text(std::fmod(minutes, 60), 0), " min");
}

std::string table_text(const std::vector<std::vector<std::string>> &rows, std::string_view indent) {
  // One very long cell pushes only its own row to the right.
  constexpr size_t widest_aligned = 48;
  std::vector<size_t> widths;
  for (const auto &row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      const size_t width = count_code_points(row[column]);
      if (width <= widest_aligned) widths[column] = std::max(widths[column], width);
    }
  }
  std::string text;
  for (const auto &row : rows) {
    text += indent;
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string cell = printable(row[column]);
      text += cell;
      text.append(widths[column] - std::min(widths[column], count_code_points(cell)) + 2, ' ');
    }
    text.resize(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace cowork
