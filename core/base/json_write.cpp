#include "base/json_write.hpp"

#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/unicode.hpp"

namespace cowork {
namespace {

template <typename Writer>
struct ShortestNumbers : Writer {
  using Writer::Writer;
  bool Double(double number) {  // NOLINT(readability-identifier-naming): RapidJSON chooses the name.
    const std::string text = number_text(number);
    return this->RawValue(text.data(), text.size(), rapidjson::kNumberType);
  }
};

/// UTF-16 sorts the code points above U+FFFF before U+E000 to U+FFFF; UTF-8 sorts them last.
bool before_in_utf16(std::string_view a, std::string_view b) {
  const auto rank = [](char c) {
    const int byte = static_cast<unsigned char>(c);
    return byte == 0xEE || byte == 0xEF ? byte + 0x10 : byte;
  };
  return std::ranges::lexicographical_compare(a, b, {}, rank, rank);
}

// Not RapidJSON's writer, whose \u escapes are in upper case.
void write_canonical_string(std::string_view text, std::string &out) {
  constexpr std::string_view named = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  out += '"';
  const auto is_plain = [](char c) { return static_cast<unsigned char>(c) >= 0x20 && c != '"' && c != '\\'; };
  const auto plain_size = static_cast<size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
  out += text.substr(0, plain_size);
  for (const char c : text.substr(plain_size)) {
    if (is_plain(c)) {
      out += c;
    } else if (const size_t index = named.find(c); index != std::string_view::npos) {
      out += {'\\', letters[index]};
    } else {
      out += printable({&c, 1});
    }
  }
  out += '"';
}

void write_canonical(JsonView value, std::string &out) {
  std::string_view separator;
  if (value.is_object()) {
    std::vector<JsonMember> members;
    members.reserve(value.size());
    for (const JsonMember member : value.members()) members.push_back(member);
    std::ranges::sort(members, before_in_utf16, &JsonMember::key);
    out += '{';
    for (const JsonMember &member : members) {
      out += std::exchange(separator, ",");
      write_canonical_string(member.key, out);
      out += ':';
      write_canonical(member.value, out);
    }
    out += '}';
  } else if (value.is_array()) {
    out += '[';
    for (const JsonView item : value.items()) {
      out += std::exchange(separator, ",");
      write_canonical(item, out);
    }
    out += ']';
  } else if (value.is_string()) {
    write_canonical_string(value.text(), out);
  } else if (const auto number = value.number()) {
    out += number_text(*number);
  } else if (value.is_null()) {
    out += "null";
  } else {
    out += value.is_true() ? "true" : "false";
  }
}

}  // namespace

std::string number_text(double number) {
  if (number == 0) return "0";
  std::array<char, 40> buffer{};
  const char *end =
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), std::abs(number), std::chars_format::scientific).ptr;
  std::string digits(static_cast<const char *>(buffer.data()), end);
  const size_t mark = digits.find('e');
  const int exponent = std::stoi(digits.substr(mark + 1));
  digits.resize(mark);
  const std::string sign = number < 0 ? "-" : "";
  if (exponent >= 21 || exponent < -6) return concat(sign, digits, exponent > 0 ? "e+" : "e", exponent);

  std::erase(digits, '.');
  if (exponent < 0) return concat(sign, "0.", std::string(static_cast<size_t>(-exponent - 1), '0'), digits);
  const size_t whole_digits = static_cast<size_t>(exponent) + 1;
  if (digits.size() > whole_digits) return sign + digits.insert(whole_digits, 1, '.');
  digits.resize(whole_digits, '0');
  return sign + digits;
}

std::string compact_json(const JsonView &value) {
  rapidjson::StringBuffer buffer;
  ShortestNumbers<rapidjson::Writer<rapidjson::StringBuffer>> writer(buffer);
  value.raw().Accept(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

std::string pretty_json(const JsonView &value) {
  rapidjson::StringBuffer buffer;
  ShortestNumbers<rapidjson::PrettyWriter<rapidjson::StringBuffer>> writer(buffer);
  writer.SetIndent(' ', 2);
  value.raw().Accept(writer);
  buffer.Put('\n');
  // What printable() writes are JSON escapes too, so the content stays the same.
  return printable({buffer.GetString(), buffer.GetSize()}, "\n");
}

std::string canonical_json(const JsonView &value) {
  std::string out;
  write_canonical(value, out);
  return out;
}

}  // namespace cowork
