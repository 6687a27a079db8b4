#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace cowork {

// How amounts and lists are shown to people.

/// "1 tool", "2 tools".
std::string counted(size_t count, std::string_view noun);
std::string size_text(size_t bytes);
/// "a or b".
std::string paths_text(const std::vector<Path> &paths);
/// "a, b and c".
std::string listed(std::vector<std::string> names);
std::string fixed_text(double number, int decimals);

/// Two decimals from one dollar up, else four.
std::string money_text(double dollars);

/// "$1.20", "at least $1.20" if a part is not known, or "unpriced".
std::string spent_text(std::optional<double> dollars, bool is_complete);

/// "45 s", "13 min", "1 h 41 min", "20 days".
std::string duration_text(double milliseconds);

/// Aligned columns. Each cell is made printable, so none can break its row.
std::string table_text(const std::vector<std::vector<std::string>> &rows, std::string_view indent = {});

}  // namespace cowork
