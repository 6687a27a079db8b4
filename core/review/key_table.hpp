#pragma once

#include <functional>

#include "review/inventory.hpp"

namespace cowork::review {

using Keys = std::vector<std::string>;

/// Of a table whose keys are dotted patterns, the value of the longest that is `keys` or lies around it.
/// A pattern that ends in "=VALUE" needs that value too, and beats one without.
JsonView look_up(JsonView table, const Keys &keys, JsonView value = {});

/// Tells what each key of one kind of file can do.
class KeyTable {
 public:
  /// `table` has `widens` and `orders`, and `kinds` the keys by what they can do.
  KeyTable(JsonView table, JsonView kinds);

  enum class Unlisted : uint8_t { is_unknown, is_harmless };
  /// Calls `take` with each setting in `value` that is not harmless. `entry` is that of `value`, which has `keys`.
  void for_each_setting(const Entry &entry, Keys keys, JsonView value, Unlisted unlisted,
                        const std::function<void(Setting)> &take) const;

  [[nodiscard]] JsonView table() const { return table_; }

 private:
  struct Row {
    std::vector<std::string_view> steps;
    std::string_view kind, widens;
    JsonView orders;
  };
  struct Match {
    const Row *kind = nullptr, *widens = nullptr;
    bool has_rows_below = false;
  };
  [[nodiscard]] Match match(const Keys &keys) const;

  JsonView table_;
  std::vector<Row> rows_;
};

/// The table of a dialect's settings, or of its `part`, such as "header".
const KeyTable &key_table(const Dialect &dialect, std::string_view part = "");

}  // namespace cowork::review
