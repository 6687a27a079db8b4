#include "line.hpp"

#include <algorithm>

#include "base/iso_time.hpp"
#include "base/limits.hpp"

namespace cowork::logs {

uint32_t Value::count() const {
  if (!is_set()) return 0;
  // Two of these still fit in a count.
  constexpr double largest = INT32_MAX;
  const double number = as<double>().value_or(-1);
  if (number < 0 || number > largest) throw Error("a count in it is no plausible number");
  return static_cast<uint32_t>(number);
}

Key Value::key() const { return key_of(text()); }

Key key_of(std::string_view id) { return id.empty() ? 0 : std::hash<std::string_view>()(id); }

Key key_of(Key first, Key second) {
  const std::array both = {first, second};
  return key_of({reinterpret_cast<const char *>(both.data()), sizeof both});
}

void Notes::set_time(Value timestamp) {
  if (timestamp.is_string()) cursor.time_ms = parse_iso_time(timestamp.text()).value_or(cursor.time_ms);
}

uint16_t Notes::name(std::string_view text) {
  auto &names = extract_.names;
  text = text.substr(0, limits::log_name_bytes);
  const auto index = static_cast<size_t>(std::ranges::find(names, text) - names.begin());
  if (index == limits::log_names) throw Error("its file names more than ", limits::log_names, " models and projects");
  if (index == names.size()) names.emplace_back(text);
  return static_cast<uint16_t>(index);
}

uint16_t Notes::model(std::string_view id, uint16_t provider) {
  return provider == 0 ? name(id) : name(concat(id, '\n', name_at(provider)));
}

void Notes::add(Event::Kind kind, Event event) {
  event.kind = kind;
  event.time_ms = cursor.time_ms;
  event.project = cursor.project;
  event.is_a_subagents = event.is_a_subagents || cursor.is_a_subagents;
  if (event.owner == 0) event.owner = cursor.task;

  // A response is logged again with each of its parts.
  Event *last = extract_.events.empty() ? nullptr : &extract_.events.back();
  if (kind == Event::Kind::request && last != nullptr && last->kind == kind && last->id == event.id &&
      last->owner == event.owner && last->tokens == event.tokens) {
    last->status = event.status;
  } else {
    extract_.events.push_back(event);
  }
}

}  // namespace cowork::logs
