#pragma once

#include <rapidjson/document.h>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace cowork {

/// With this allocator each value owns its memory, so values move freely between documents.
using RawJson = rapidjson::GenericValue<rapidjson::UTF8<>, rapidjson::CrtAllocator>;

template <typename Raw, typename Item>
class JsonRange {
 public:
  struct Iterator {
    const Raw *at;
    Item operator*() const { return Item(*at); }
    void operator++() { ++at; }
    bool operator==(const Iterator &) const = default;
  };
  JsonRange() = default;
  JsonRange(const Raw *first, size_t size) : first_(first), size_(size) {}
  [[nodiscard]] Iterator begin() const { return {first_}; }
  [[nodiscard]] Iterator end() const { return {first_ + size_}; }

 private:
  const Raw *first_ = nullptr;
  size_t size_ = 0;
};

class Json;
struct JsonMember;

/// Reads a value that it does not own. Every accessor is safe on every type, and on an absent value.
/// It cannot be made from a temporary, which it would outlive; a `const JsonView &` parameter takes one.
class JsonView {
 public:
  JsonView() = default;
  explicit JsonView(const RawJson &raw) : raw_(&raw) {}
  JsonView(const Json &&temporary) = delete;
  JsonView &operator=(const Json &&temporary) = delete;

  [[nodiscard]] bool exists() const { return raw_ != nullptr; }
  /// True also for an absent value.
  [[nodiscard]] bool is_null() const { return !exists() || raw_->IsNull(); }
  [[nodiscard]] bool is_string() const { return exists() && raw_->IsString(); }
  [[nodiscard]] bool is_array() const { return exists() && raw_->IsArray(); }
  [[nodiscard]] bool is_object() const { return exists() && raw_->IsObject(); }
  [[nodiscard]] bool is_true() const { return exists() && raw_->IsTrue(); }
  [[nodiscard]] bool is_false() const { return exists() && raw_->IsFalse(); }

  /// "" unless this is a string.
  [[nodiscard]] std::string_view text() const {
    return is_string() ? std::string_view(raw_->GetString(), raw_->GetStringLength()) : "";
  }
  [[nodiscard]] std::string string() const { return std::string(text()); }
  [[nodiscard]] std::string_view text_or(std::string_view other) const { return text().empty() ? other : text(); }
  [[nodiscard]] std::vector<std::string> strings() const;
  [[nodiscard]] std::optional<bool> boolean() const {
    return is_true() || is_false() ? std::optional(is_true()) : std::nullopt;
  }
  [[nodiscard]] std::optional<double> number() const {
    return exists() && raw_->IsNumber() ? std::optional(raw_->GetDouble()) : std::nullopt;
  }
  [[nodiscard]] std::optional<int64_t> integer() const {
    return exists() && raw_->IsInt64() ? std::optional(raw_->GetInt64()) : std::nullopt;
  }

  /// The number of items or members.
  [[nodiscard]] size_t size() const;
  [[nodiscard]] JsonView at(size_t index) const;
  JsonView operator[](std::string_view key) const;
  [[nodiscard]] JsonRange<RawJson, JsonView> items() const;
  [[nodiscard]] JsonRange<RawJson::Member, JsonMember> members() const;
  /// Whether this is an array that holds the string `text`.
  [[nodiscard]] bool lists(std::string_view text) const;
  /// The first item of this array whose member `key` is the string `text`.
  [[nodiscard]] JsonView find(std::string_view key, std::string_view text) const;

  /// Null for an absent value.
  [[nodiscard]] const RawJson &raw() const;
  /// Equal by content, in any order of members; absent equals null.
  [[nodiscard]] bool equals(const JsonView &other) const { return raw() == other.raw(); }

 protected:
  /// For a value that is not constructed yet.
  explicit JsonView(RawJson *own) : raw_(own) {}

 private:
  const RawJson *raw_ = nullptr;
};

struct JsonMember {
  explicit JsonMember(const RawJson::Member &member) : key(JsonView(member.name).text()), value(member.value) {}
  std::string_view key;
  JsonView value;
};

/// Owns a value. Its strings are always UTF-8 and its numbers finite, so it can always be written.
class Json : public JsonView {
 public:
  struct Field;

  Json() : JsonView(&value_) {}
  explicit Json(RawJson &&raw) : JsonView(&value_), value_(std::move(raw)) {}
  Json(Json &&other) noexcept : Json(std::move(other.value_)) {}
  Json(const Json &other) : Json(JsonView(other)) {}
  Json &operator=(Json other) noexcept {
    value_.Swap(other.value_);
    return *this;
  }
  ~Json() = default;

  // Implicit, so that a document can be written as a literal.
  Json(JsonView view);
  Json(std::nullptr_t) : Json() {}
  Json(std::string_view text);
  Json(const char *text) : Json(std::string_view(text)) {}
  Json(const std::string &text) : Json(std::string_view(text)) {}
  Json(const Path &path) : Json(path.native()) {}
  Json(double number);
  template <std::integral Whole>
  Json(Whole whole) : Json() {
    if constexpr (std::same_as<Whole, bool>) {
      value_.SetBool(whole);
    } else {
      value_.SetInt64(static_cast<int64_t>(whole));
    }
  }
  template <typename Value>
  Json(const std::optional<Value> &value) : Json(value ? Json(*value) : Json()) {}
  template <typename Value>
  Json(const std::vector<Value> &values) : Json(array()) {
    for (const Value &value : values) push(value);
  }

  static Json array(std::initializer_list<Json> items = {});
  static Json object(std::initializer_list<Field> fields);
  static Json object();
  static Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

  // A temporary hands out no view: it gives a part as a value of its own, or does not compile.
  JsonView operator[](std::string_view key) const & { return JsonView::operator[](key); }
  Json operator[](std::string_view key) const && { return JsonView::operator[](key); }
  [[nodiscard]] JsonView at(size_t index) const & { return JsonView::at(index); }
  [[nodiscard]] Json at(size_t index) const && { return JsonView::at(index); }
  [[nodiscard]] JsonView find(std::string_view key, std::string_view text) const & { return JsonView::find(key, text); }
  [[nodiscard]] Json find(std::string_view key, std::string_view text) const && { return JsonView::find(key, text); }
  [[nodiscard]] std::string_view text() const & { return JsonView::text(); }
  void text() const && = delete;
  [[nodiscard]] std::string_view text_or(std::string_view other) const & { return JsonView::text_or(other); }
  void text_or(std::string_view other) const && = delete;
  [[nodiscard]] auto items() const & { return JsonView::items(); }
  void items() const && = delete;
  [[nodiscard]] auto members() const & { return JsonView::members(); }
  void members() const && = delete;
  /// It would be true even for a part that was absent; ask is_null().
  void exists() const = delete;

  void push(Json item);
  /// Appends a member that the caller knows is not there yet.
  void add(std::string_view key, Json value);
  void set(std::string_view key, Json value);
  /// Removes a member and returns its value.
  Json take(std::string_view key);

 private:
  RawJson value_;
};

struct Json::Field {
  std::string_view key;
  mutable Json value;  // an initializer list is const, and its values are moved out
};

/// `parent` extended by one step, as an RFC 6901 pointer.
std::string json_pointer(std::string_view parent, std::string_view key);

/// Objects are merged key by key. Of anything else, `higher` stands.
inline Json merged(JsonView lower, JsonView higher) {
  if (!lower.is_object() || !higher.is_object()) return higher;
  Json result = lower;
  for (const auto [key, value] : higher.members()) result.set(key, merged(lower[key], value));
  return result;
}

inline Json without_member(JsonView object, std::string_view name) {
  Json rest = Json::object();
  for (const auto [key, value] : object.members()) {
    if (key != name) rest.add(key, value);
  }
  return rest;
}

/// `value` with each of its items or members replaced by what `change` makes of it.
template <typename Change>
Json with_each_part(JsonView value, const Change &change) {
  Json result = value.is_array() ? Json::array() : value.is_object() ? Json::object() : Json(value);
  for (const JsonView item : value.items()) result.push(change(item));
  for (const auto [key, member] : value.members()) result.add(key, change(member));
  return result;
}

}  // namespace cowork
