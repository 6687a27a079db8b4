#include "base/json.hpp"

#include <cmath>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork {
namespace {

rapidjson::CrtAllocator &allocator() {
  static rapidjson::CrtAllocator stateless;
  return stateless;
}

RawJson raw_string(std::string_view text) {
  return {text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()), allocator()};
}

RawJson::MemberIterator find_member(RawJson &object, std::string_view key) {
  auto member = object.MemberBegin();
  while (member != object.MemberEnd() && JsonView(member->name).text() != key) ++member;
  return member;
}

}  // namespace

const RawJson &JsonView::raw() const {
  static const RawJson null;
  return exists() ? *raw_ : null;
}

size_t JsonView::size() const {
  if (is_object()) return raw_->MemberCount();
  return is_array() ? raw_->Size() : 0;
}

JsonView JsonView::at(size_t index) const {
  return is_array() && index < size() ? JsonView(raw_->Begin()[index]) : JsonView();
}

JsonRange<RawJson, JsonView> JsonView::items() const {
  if (!is_array()) return {};
  return {raw_->Begin(), size()};
}

JsonRange<RawJson::Member, JsonMember> JsonView::members() const {
  if (!is_object() || size() == 0) return {};
  return {&*raw_->MemberBegin(), size()};
}

JsonView JsonView::operator[](std::string_view key) const {
  for (const JsonMember member : members()) {
    if (member.key == key) return member.value;
  }
  return {};
}

std::vector<std::string> JsonView::strings() const {
  std::vector<std::string> texts;
  for (const JsonView item : items()) {
    if (item.is_string()) texts.push_back(item.string());
  }
  return texts;
}

bool JsonView::lists(std::string_view text) const {
  for (const JsonView item : items()) {
    if (item.is_string() && item.text() == text) return true;
  }
  return false;
}

JsonView JsonView::find(std::string_view key, std::string_view text) const {
  for (const JsonView item : items()) {
    if (item[key].text() == text) return item;
  }
  return {};
}

Json::Json(JsonView view) : Json(RawJson(view.raw(), allocator())) {}

Json::Json(std::string_view text) : Json(is_utf8(text) ? raw_string(text) : raw_string(repaired_utf8(text))) {}

Json::Json(double number) : Json() {
  // A schema does not take 3.0 for an integer.
  if (std::abs(number) < 0x1p53 && number == std::trunc(number)) {
    value_.SetInt64(static_cast<int64_t>(number));
  } else if (std::isfinite(number)) {
    value_.SetDouble(number);
  }
}

Json Json::array(std::initializer_list<Json> items) {
  Json result{RawJson(rapidjson::kArrayType)};
  result.value_.Reserve(static_cast<rapidjson::SizeType>(items.size()), allocator());
  for (const Json &item : items) result.push(item);
  return result;
}

Json Json::object() { return Json(RawJson(rapidjson::kObjectType)); }

Json Json::object(std::initializer_list<Field> fields) {
  Json result = object();
  for (const Field &field : fields) result.add(field.key, std::move(field.value));
  return result;
}

void Json::push(Json item) { value_.PushBack(item.value_, allocator()); }

void Json::add(std::string_view key, Json value) {
  Json name(key);
  value_.AddMember(name.value_, value.value_, allocator());
}

void Json::set(std::string_view key, Json value) {
  const auto member = find_member(value_, key);
  if (member == value_.MemberEnd()) {
    add(key, std::move(value));
  } else {
    member->value.Swap(value.value_);
  }
}

Json Json::take(std::string_view key) {
  if (!(*this)[key].exists()) return {};
  const auto member = find_member(value_, key);
  Json value(std::move(member->value));
  value_.EraseMember(member);
  return value;
}

std::string json_pointer(std::string_view parent, std::string_view key) {
  return concat(parent, '/', replace_all(replace_all(key, "~", "~0"), "/", "~1"));
}

}  // namespace cowork
