#pragma once

#include <simdjson.h>

#include <new>
#include <optional>

#include "event.hpp"

namespace cowork::logs {

/// Reads a part of a parsed line. Every accessor is safe on every type, and on an absent value.
class Value {
 public:
  Value() = default;
  explicit Value(simdjson::dom::element element) : element_(element) {}

  Value operator[](std::string_view key) const {
    simdjson::dom::element member;
    return element_ && (*element_)[key].get(member) == simdjson::SUCCESS ? Value(member) : Value();
  }
  /// False also for null.
  [[nodiscard]] bool is_set() const { return element_ && !element_->is_null(); }
  [[nodiscard]] bool is_true() const { return as<bool>().value_or(false); }
  [[nodiscard]] bool is_string() const { return element_ && element_->is_string(); }
  [[nodiscard]] std::string_view text() const { return as<std::string_view>().value_or(""); }
  /// 0 if it is not set. Throws unless it is a plausible count.
  [[nodiscard]] uint32_t count() const;
  [[nodiscard]] uint64_t whole() const { return as<uint64_t>().value_or(0); }
  /// Of an id. 0 if there is none.
  [[nodiscard]] Key key() const;

  template <typename Visit>
  void for_each_item(const Visit &visit) const {
    if (const auto items = as<simdjson::dom::array>()) {
      for (const simdjson::dom::element item : *items) visit(Value(item));
    }
  }

 private:
  template <typename Type>
  [[nodiscard]] std::optional<Type> as() const {
    Type value{};
    return element_ && element_->get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
  }
  std::optional<simdjson::dom::element> element_;
};

Key key_of(std::string_view id);
Key key_of(Key first, Key second);

/// `whole` without `part`, which it is said to include.
inline uint32_t less(uint32_t whole, uint32_t part) { return whole - std::min(whole, part); }

/// Where a format puts what it finds in a file.
class Notes {
 public:
  Notes(Extract &extract, const Path &file) : cursor(extract.cursor), path(file), extract_(extract) {}

  /// Keeps the last time if `timestamp` is none.
  void set_time(Value timestamp);
  uint16_t name(std::string_view text);
  [[nodiscard]] const std::string &name_at(uint16_t index) const { return extract_.names.at(index); }
  uint16_t model(std::string_view id, uint16_t provider = 0);
  /// With the cursor's time, project and, unless it has one, owner.
  void add(Event::Kind kind, Event event);

  /// The format's own part of the cursor. It starts as zeros.
  template <typename Memory>
  Memory &memory() {
    static_assert(std::is_trivially_copyable_v<Memory> && sizeof(Memory) <= sizeof cursor.formats_own);
    return *std::launder(reinterpret_cast<Memory *>(cursor.formats_own.data()));
  }

  Cursor &cursor;
  const Path &path;

 private:
  Extract &extract_;
};

}  // namespace cowork::logs
