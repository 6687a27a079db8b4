#include "base/json_parse.hpp"

#include <rapidjson/error/en.h>

#include <algorithm>
#include <charconv>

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
  Guard(Document &document, int max_depth) : document_(document), max_depth_(max_depth) {}
  [[nodiscard]] const std::string &fault() const { return fault_; }

  bool Null() { return document_.Null(); }
  bool Bool(bool value) { return document_.Bool(value); }
  bool RawNumber(const char *text, SizeType size, bool /*copy*/) {
    const char *end = text + size;
    int64_t whole = 0;
    const auto as_whole = std::from_chars(text, end, whole);
    if (as_whole.ec == std::errc() && as_whole.ptr == end) return document_.Int64(whole);
    double real = 0;
    if (std::from_chars(text, end, real).ec != std::errc()) return refuse("a number is out of range");
    return document_.Double(real);
  }
  bool String(const char *text, SizeType size, bool /*copy*/) {
    if (!is_utf8({text, size})) return refuse("a \\u escape is half of a surrogate pair");
    return document_.String(text, size, true);
  }
  bool Key(const char *text, SizeType size, bool copy) {
    keys_.emplace_back(text, size);
    return String(text, size, copy);
  }
  bool StartObject() { return descend() && document_.StartObject(); }
  bool EndObject(SizeType count) {
    --depth_;
    if (count > limits::json_members)
      return refuse(concat("an object has more than the limit of ", limits::json_members, " members"));
    const auto first = keys_.end() - count;
    std::sort(first, keys_.end(), [](std::string_view a, std::string_view b) {
      return a.size() != b.size() ? a.size() < b.size() : a < b;
    });
    if (const auto twice = std::adjacent_find(first, keys_.end()); twice != keys_.end()) {
      return refuse(concat("the object that ends here has the key \"", clip(*twice, 60), "\" twice; keep one"));
    }
    keys_.erase(first, keys_.end());
    return document_.EndObject(count);
  }
  bool StartArray() { return descend() && document_.StartArray(); }
  bool EndArray(SizeType count) {
    --depth_;
    return document_.EndArray(count);
  }

 private:
  bool descend() {
    return ++depth_ <= max_depth_ || refuse(concat("it is nested deeper than the limit of ", max_depth_));
  }
  bool refuse(std::string fault) {
    fault_ = std::move(fault);
    return false;
  }

  Document &document_;
  int max_depth_;
  int depth_ = 0;
  std::vector<std::string_view> keys_;
  std::string fault_;
};
// NOLINTEND(readability-identifier-naming)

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

Json parse_json(std::string_view text, JsonSyntax syntax, int max_depth) {
  text = require_text(text);
  std::string scratch(text);
  rapidjson::InsituStringStream stream(scratch.data());
  Document document;
  Guard guard(document, max_depth);
  rapidjson::ParseResult result;
  auto generate = [&](Document &) {
    constexpr unsigned strict = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
    constexpr unsigned relaxed = strict | rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;
    rapidjson::Reader reader;
    result = syntax == JsonSyntax::strict ? reader.Parse<strict>(stream, guard) : reader.Parse<relaxed>(stream, guard);
    return !result.IsError();
  };
  document.Populate(generate);
  if (!result.IsError()) return Json(std::move(static_cast<RawJson &>(document)));

  const auto before = text.substr(0, result.Offset());
  throw Error("not valid JSON at line ", std::ranges::count(before, '\n') + 1, ", column ",
              count_code_points(before.substr(before.rfind('\n') + 1)) + 1, ": ",
              guard.fault().empty() ? syntax_fault(text, result) : guard.fault());
}

std::optional<Json> try_parse_json(std::string_view text) {
  try {
    return parse_json(text);
  } catch (const Error &) {
    return std::nullopt;
  }
}

std::optional<Json> read_json_file(const Path &path, size_t max_bytes, JsonSyntax syntax) {
  const auto bytes = read_file(path, max_bytes);
  if (!bytes) return std::nullopt;
  return at_place(path.native(), [&] { return parse_json(*bytes, syntax); });
}

}  // namespace cowork
