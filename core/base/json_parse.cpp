#include "base/json_parse.hpp"

#include <rapidjson/error/en.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork {
namespace {

using Document = rapidjson::GenericDocument<rapidjson::UTF8<>, rapidjson::CrtAllocator>;
using rapidjson::SizeType;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses a handler's names.
class Guard : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Guard> {
 public:
  Guard(Document &document, const JsonReading &reading, const char *start)
      : document_(document), reading_(reading), start_(start) {}
  [[nodiscard]] const std::string &fault() const { return fault_; }
  [[nodiscard]] bool saw_repeated_key() const { return saw_repeated_key_; }

  bool Null() { return skips_value() || (count() && document_.Null()); }
  bool Bool(bool value) { return skips_value() || (count() && document_.Bool(value)); }
  bool RawNumber(const char *text, SizeType size, bool /*copy*/) {
    if (skips_value()) return true;
    const char *end = text + size;
    int64_t whole = 0;
    const auto as_whole = std::from_chars(text, end, whole);
    if (as_whole.ec == std::errc() && as_whole.ptr == end) return count() && document_.Int64(whole);
    // Before macOS 26, from_chars() takes no double.
    errno = 0;
    const double real = std::strtod(std::string(text, end).c_str(), nullptr);
    if (errno == ERANGE && (real == 0 || std::isinf(real))) return refuse("a number is out of range");
    return count() && document_.Double(real);
  }
  bool String(const char *text, SizeType size, bool /*copy*/) {
    return skips_value() || (count() && keep_text(text, size));
  }
  bool Key(const char *text, SizeType size, bool /*copy*/) {
    if (skipped_at_ > 0) return true;
    path_.back() = {text, size};
    if (reading_.on_key) reading_.on_key(path_, static_cast<size_t>(text - start_));
    if (reading_.wants && !reading_.wants(path_)) {
      skipped_at_ = depth_;
      return true;
    }
    keys_.emplace_back(text, size);
    return keep_text(text, size);
  }
  bool StartObject() {
    if (!descend()) return false;
    if (skipped_at_ > 0) return true;
    path_.emplace_back();
    first_keys_.push_back(keys_.size());
    return count() && document_.StartObject();
  }
  bool EndObject(SizeType /*count_with_skipped*/) {
    --depth_;
    if (skips_value()) return true;
    const size_t members = keys_.size() - first_keys_.back();
    if (members > limits::json_members)
      return refuse(concat("an object has more than the limit of ", limits::json_members, " members"));
    const auto first = keys_.end() - static_cast<std::ptrdiff_t>(members);
    std::sort(first, keys_.end(), [](std::string_view a, std::string_view b) {
      return a.size() != b.size() ? a.size() < b.size() : a < b;
    });
    if (const auto twice = std::adjacent_find(first, keys_.end()); twice != keys_.end()) {
      if (reading_.syntax == JsonSyntax::strict)
        return refuse(concat("the object that ends here has the key \"", clip(*twice, 60), "\" twice; keep one"));
      saw_repeated_key_ = true;
    }
    keys_.erase(first, keys_.end());
    first_keys_.pop_back();
    path_.pop_back();
    return document_.EndObject(static_cast<SizeType>(members));
  }
  bool StartArray() { return descend() && (skipped_at_ > 0 || (count() && document_.StartArray())); }
  bool EndArray(SizeType items) {
    --depth_;
    return skips_value() || document_.EndArray(items);
  }

 private:
  /// For a value that has just ended. The skipping ends with the value of the unwanted member.
  bool skips_value() { return skipped_at_ == depth_ ? std::exchange(skipped_at_, 0) > 0 : skipped_at_ > 0; }
  bool keep_text(const char *text, SizeType size) {
    if (!is_utf8({text, size})) return refuse("a \\u escape is half of a surrogate pair");
    return document_.String(text, size, true);
  }
  bool count() {
    return ++values_ <= limits::json_values ||
           refuse(concat("it has more than the limit of ", limits::json_values, " values"));
  }
  bool descend() {
    return ++depth_ <= reading_.max_depth ||
           refuse(concat("it is nested deeper than the limit of ", reading_.max_depth));
  }
  bool refuse(std::string fault) {
    fault_ = std::move(fault);
    return false;
  }

  Document &document_;
  const JsonReading &reading_;
  const char *start_;
  int depth_ = 0;
  int skipped_at_ = 0;  // the depth of the member that is being skipped, if one is
  size_t values_ = 0;
  std::vector<std::string_view> keys_, path_;  // of the open objects: all their keys, and the latest of each
  std::vector<size_t> first_keys_;
  bool saw_repeated_key_ = false;
  std::string fault_;
};
// NOLINTEND(readability-identifier-naming)

/// RapidJSON gives up at a lone one before any handler sees it.
void replace_lone_surrogates(std::string &text) {
  const auto is_half = [&](size_t at, unsigned first) {
    unsigned unit = 0;
    return at + 6 <= text.size() && text.compare(at, 2, "\\u") == 0 &&
           std::from_chars(&text[at + 2], &text[at + 6], unit, 16).ptr == &text[at + 6] && (unit & 0xFC00) == first;
  };
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (is_half(at, 0xD800) && is_half(at + 6, 0xDC00)) {
      at += 6;
    } else if (is_half(at, 0xD800) || is_half(at, 0xDC00)) {
      text.replace(at, 6, "\\ufffd");
    }
  }
}

/// As in JavaScript, a repeated key keeps its first place and its last value.
void merge_repeated_keys(RawJson &value) {
  if (value.IsArray()) std::for_each(value.Begin(), value.End(), merge_repeated_keys);
  if (!value.IsObject()) return;
  std::unordered_map<std::string, RawJson *> values;
  auto kept = value.MemberBegin();
  for (auto &member : value.GetObject()) {
    merge_repeated_keys(member.value);
    const auto [first, is_new] = values.try_emplace(JsonView(member.name).string(), &kept->value);
    if (is_new && &member != &*kept) kept->name.Swap(member.name);
    if (first->second != &member.value) first->second->Swap(member.value);
    if (is_new) ++kept;
  }
  if (kept != value.MemberEnd()) value.EraseMember(kept, value.MemberEnd());
}

/// Names the mistakes that people make in their own terms, and the rest in RapidJSON's.
std::string syntax_fault(std::string_view text, const rapidjson::ParseResult &result) {
  const size_t offset = std::min(result.Offset(), text.size());
  const auto rest = text.substr(offset);
  if (trim(text).empty()) return "it is empty";
  if (rest.empty()) return "it ends too early; is it cut short?";
  if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#')) {
    return "a comment is not allowed here; remove it";
  }
  if ((rest.starts_with('}') || rest.starts_with(']')) && trim(text.substr(0, offset)).ends_with(',')) {
    return "a comma stands before the closing bracket; remove it";
  }
  if (rest.starts_with('\'') || rest.starts_with("“") || rest.starts_with("”")) {
    return "JSON needs straight double quotes";
  }
  if (rest.starts_with("```")) return "this is a Markdown fence; remove it";
  if (rest.starts_with("NaN") || rest.starts_with("Infinity"))
    return "JSON has no NaN or Infinity; write a number or null";
  if (rest.starts_with("\xC2\xA0")) return "this is a no-break space; type a plain one";
  std::string fault = rapidjson::GetParseError_En(result.Code());
  fault.pop_back();
  return ascii_lower(fault.substr(0, 1)) + fault.substr(1);
}

}  // namespace

Json parse_json(std::string_view text, const JsonReading &reading) {
  text = require_text(text);
  std::string scratch;
  // RapidJSON reads 16 bytes at a time, also at the end.
  scratch.reserve(text.size() + 16);
  scratch = text;
  if (reading.syntax != JsonSyntax::strict) replace_lone_surrogates(scratch);
  rapidjson::InsituStringStream stream(scratch.data());
  Document document;
  Guard guard(document, reading, scratch.data());
  rapidjson::ParseResult result;
  auto generate = [&](Document &) {
    constexpr unsigned strict = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
    constexpr unsigned commented = strict | rapidjson::kParseCommentsFlag;
    rapidjson::Reader reader;
    if (reading.syntax == JsonSyntax::with_comments) {
      result = reader.Parse < commented | rapidjson::kParseTrailingCommasFlag > (stream, guard);
    } else if (reading.syntax == JsonSyntax::with_only_comments) {
      result = reader.Parse<commented>(stream, guard);
    } else {
      result = reader.Parse<strict>(stream, guard);
    }
    if (reading.stops_after_value && result.Code() == rapidjson::kParseErrorDocumentRootNotSingular) result.Clear();
    return !result.IsError();
  };
  document.Populate(generate);
  if (guard.saw_repeated_key()) merge_repeated_keys(document);
  if (!result.IsError()) return Json(std::move(static_cast<RawJson &>(document)));

  const auto before = text.substr(0, result.Offset());
  throw Error("not valid JSON at line ", std::ranges::count(before, '\n') + 1, ", column ",
              count_code_points(before.substr(before.rfind('\n') + 1)) + 1, ": ",
              guard.fault().empty() ? syntax_fault(text, result) : guard.fault());
}

std::optional<Json> try_parse_json(std::string_view text, const JsonReading &reading) {
  try {
    return parse_json(text, reading);
  } catch (const Error &) {
    return std::nullopt;
  }
}

std::optional<Json> read_json_file(const Path &path, size_t max_bytes, const JsonReading &reading) {
  const auto bytes = read_file(path, max_bytes);
  if (!bytes) return std::nullopt;
  return at_place(path.native(), [&] { return parse_json(*bytes, reading); });
}

}  // namespace cowork
