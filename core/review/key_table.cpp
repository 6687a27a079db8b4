#include "review/key_table.hpp"

#include <algorithm>
#include <mutex>

#include "agents/tool_filter.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"

namespace cowork::review {
namespace {

bool fits(std::string_view step, const std::string &key) {
  return step == key || step == "*" || (contains(step, "*") && glob_fits(std::string(step), key));
}

struct Direction {
  std::string_view name;
  Widens widens;
  std::string_view order;
};
constexpr auto directions = std::to_array<Direction>({
    {"changed", Widens::changed},
    {"set", Widens::set},
    {"gains", Widens::gains},
    {"loses", Widens::loses},
    {"limit", Widens::limit},
    {"allows", Widens::allows},
    {"lowered", Widens::lowered},
    {"removed", Widens::removed},
    {"never", Widens::never},
    {"order", Widens::by_order},
    {"true", Widens::by_order, "false unset < true"},
    {"true or unset", Widens::by_order, "false < true unset"},
    {"false", Widens::by_order, "true unset < false"},
    {"false or unset", Widens::by_order, "true < false unset"},
});

void set_direction(Setting &setting, std::string_view name) {
  const auto *direction = std::ranges::find(directions, name, &Direction::name);
  if (direction == directions.end()) throw Error("a table has the unknown direction ", name);
  setting.widens = direction->widens;
  if (!direction->order.empty()) setting.orders = {std::string(direction->order)};
}

}  // namespace

JsonView look_up(JsonView table, const Keys &keys, JsonView value) {
  JsonView found;
  size_t longest = 0;
  for (const auto [pattern, row] : table.members()) {
    const size_t equals = pattern.find('=');
    const auto steps = split(pattern.substr(0, equals), '.');
    const bool needs_a_value = equals != std::string_view::npos;
    const size_t length = 3 * steps.size() + (needs_a_value ? 1 : 0) - (steps.back() == "*" ? 1 : 0);
    if (length <= longest || std::ranges::mismatch(steps, keys, fits).in1 != steps.end()) continue;
    if (needs_a_value && value.text() != pattern.substr(equals + 1)) continue;
    found = row;
    longest = length;
  }
  return found;
}

KeyTable::KeyTable(JsonView table, JsonView kinds) : table_(table) {
  for (const auto [kind, keys] : kinds.members()) {
    for (const JsonView key : keys.items()) rows_.push_back({.steps = split(key.text(), '.'), .kind = kind});
  }
  for (const auto [widens, keys] : table["widens"].members()) {
    for (const JsonView key : keys.items()) rows_.push_back({.steps = split(key.text(), '.'), .widens = widens});
  }
  for (const auto [key, orders] : table["orders"].members()) rows_.push_back({split(key, '.'), "", "order", orders});
}

KeyTable::Match KeyTable::match(const Keys &keys) const {
  Match found;
  for (const Row &row : rows_) {
    const auto [step, key] = std::ranges::mismatch(row.steps, keys, fits);
    const bool is_below = key == keys.end() && step != row.steps.end();
    found.has_rows_below = found.has_rows_below || is_below;
    // One value may stand for all that could be below it, as "allow" does for {"*": "allow"}.
    const bool stands_for_it =
        is_below && row.orders.exists() && std::all_of(step, row.steps.end(), [](auto rest) { return rest == "*"; });
    if (step != row.steps.end() && !stands_for_it) continue;
    const Row *&best = row.kind.empty() ? found.widens : found.kind;
    if (best == nullptr || row.steps.size() > best->steps.size()) best = &row;
  }
  return found;
}

void KeyTable::for_each_setting(const Entry &entry, Keys keys, JsonView value, Unlisted unlisted,
                                const std::function<void(Setting)> &take) const {
  const auto [kind_row, widens_row, has_rows_below] = match(keys);
  if (value.is_object() && (keys.empty() || has_rows_below)) {
    const JsonView implied = look_up(table_["implied"], keys);
    const bool is_implied_here =
        implied.exists() && !look_up(table_["implied"], {keys.begin(), keys.end() - 1}).exists();
    const Json members = is_implied_here ? merged(implied, value) : Json(value);
    for (const auto [key, member] : members.members()) {
      Entry below = entry;
      below.key = concat(entry.key, entry.key.empty() ? "" : ".", key);
      below.origin.pointer = json_pointer(entry.origin.pointer, key);
      Keys longer = keys;
      // An editor takes "a.b" for b within a.
      for (const std::string_view step : table_["is_an_editor"].is_true() ? split(key, '.') : std::vector{key})
        longer.emplace_back(step);
      for_each_setting(below, std::move(longer), member, unlisted, take);
    }
    return;
  }
  const std::string_view kind = kind_row == nullptr ? "" : kind_row->kind;
  const bool is_listed =
      widens_row != nullptr && (kind != "harmless" || widens_row->steps.size() >= kind_row->steps.size());
  if (value.is_null() || (!is_listed && (kind == "harmless" || (kind.empty() && unlisted == Unlisted::is_harmless))))
    return;

  const bool is_a_command = kind == "runs-command";
  const bool is_traffic = kind == "redirects-traffic";
  const bool is_known =
      is_listed || is_a_command || is_traffic || (!kind.empty() && kind_row->steps.size() == keys.size());
  Setting setting{entry, std::move(keys), value};
  set_direction(setting, is_listed ? widens_row->widens : is_a_command || is_traffic ? "set" : "changed");
  if (is_listed && widens_row->orders.exists()) setting.orders = widens_row->orders.strings();
  setting.rule = is_a_command ? "setting.command"
                 : is_traffic ? "setting.traffic"
                 : is_known   ? "setting.access"
                              : "setting.unknown";
  setting.table = table_;
  if (setting.widens != Widens::never) take(std::move(setting));
}

const KeyTable &key_table(const Dialect &dialect, std::string_view part) {
  static std::mutex mutex;
  static std::map<std::pair<const Dialect *, std::string_view>, KeyTable> tables;
  const std::scoped_lock lock(mutex);
  const JsonView table = part.empty() ? dialect.table : dialect.table[part];
  const JsonView kinds = part.empty() && dialect.key_kinds != nullptr ? dialect.key_kinds() : table["keys"];
  return tables.try_emplace({&dialect, part}, table, kinds).first->second;
}

}  // namespace cowork::review
