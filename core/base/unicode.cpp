#include "base/unicode.hpp"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include "base/error.hpp"

namespace cowork {
namespace {

constexpr char32_t replacement = 0xFFFD;
constexpr std::string_view replacement_bytes = "\xEF\xBF\xBD";

/// The next code point's bytes, repaired, with its value in `code`.
std::string_view take_character(std::string_view &text, char32_t &code) {
  const std::string_view before = text;
  code = take_code_point(text);
  return code == replacement ? replacement_bytes : before.substr(0, before.size() - text.size());
}

constexpr uint64_t each_byte(uint8_t value) { return 0x0101010101010101U * value; }

/// The eight bytes from `at` on, with letters past the end.
uint64_t eight_at(std::string_view bytes, size_t at) {
  uint64_t eight = each_byte('x');
  if (at + sizeof eight <= bytes.size()) {
    std::memcpy(&eight, &bytes[at], sizeof eight);
  } else if (at < bytes.size()) {
    std::memcpy(&eight, &bytes[at], bytes.size() - at);
  }
  return eight;
}

size_t valid_prefix(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size();) {
    if ((eight_at(bytes, at) & each_byte(0x80)) == 0) {
      at += sizeof(uint64_t);
      continue;
    }
    while (static_cast<unsigned char>(bytes[at]) < 0x80) ++at;
    std::string_view rest = bytes.substr(at);
    if (take_code_point(rest) == replacement && bytes.size() - rest.size() == at + 1) return at;
    at = bytes.size() - rest.size();
  }
  return bytes.size();
}

bool is_space(char32_t c) {
  if (c < 0x80) return c == ' ' || (c >= '\t' && c <= '\r');
  return c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F ||
         c == 0x205F || c == 0x3000 || c == 0xFEFF;
}

bool is_tidy(std::string_view text) {
  for (char32_t previous = ' '; !text.empty();) {
    char32_t code = static_cast<unsigned char>(text.front());
    if (code > ' ' && code < 0x80) {
      text.remove_prefix(1);
    } else if (code == ' ') {
      text.remove_prefix(1);
      if (previous == ' ' || text.empty()) return false;
    } else if (code = take_code_point(text); code == replacement || is_space(code)) {
      return false;
    }
    previous = code;
  }
  return true;
}

bool steers_display(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x061C || c == 0x200E || c == 0x200F ||
         (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

template <typename IsUnsafe>
std::string spelling_out(std::string_view text, const IsUnsafe &is_unsafe) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const auto plain = std::ranges::find_if(text, [](char c) { return c < ' ' || c > '~'; }) - text.begin();
    safe += text.substr(0, static_cast<size_t>(plain));
    text.remove_prefix(static_cast<size_t>(plain));
    if (text.empty()) break;
    char32_t code = 0;
    const auto character = take_character(text, code);
    if (is_unsafe(code)) {
      std::array<char, 16> escape{};
      std::snprintf(escape.data(), escape.size(), "\\u%04x", static_cast<unsigned>(code));
      safe += escape.data();
    } else {
      safe += character;
    }
  }
  return safe;
}

}  // namespace

char32_t take_code_point(std::string_view &text) {
  unsigned code = static_cast<unsigned char>(text.front());
  size_t size = 1;
  if (code >= 0x80) {
    rapidjson::MemoryStream stream(text.data(), text.size());
    if (rapidjson::UTF8<>::Decode(stream, &code)) {
      size = stream.Tell();
    } else {
      code = replacement;
    }
  }
  text.remove_prefix(size);
  return code;
}

bool is_utf8(std::string_view bytes) { return valid_prefix(bytes) == bytes.size(); }

std::string_view without_bom(std::string_view bytes) { return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0); }

std::string_view require_text(std::string_view bytes) {
  const auto good = bytes.substr(0, std::min(valid_prefix(bytes), bytes.find('\0')));
  if (good.size() < bytes.size()) {
    throw Error("line ", std::ranges::count(good, '\n') + 1, " is not UTF-8 text",
                bytes[good.size()] == '\0' ? " (it has a NUL byte)" : "", Remedy("save it as UTF-8"));
  }
  return without_bom(bytes);
}

std::string repaired_utf8(std::string_view bytes) {
  std::string text(bytes.substr(0, valid_prefix(bytes)));
  bytes.remove_prefix(text.size());
  for (char32_t code = 0; !bytes.empty();) text += take_character(bytes, code);
  return text;
}

size_t count_code_points(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

std::string clip(std::string_view text, size_t max_code_points) {
  // Most text is short enough, and its only white space is single spaces.
  if (text.size() <= max_code_points && is_tidy(text)) return std::string(text);

  std::string line;
  line.reserve(std::min(text.size(), max_code_points));
  size_t count = 0;
  size_t cut = 0;
  bool space_due = false;
  const auto add = [&](std::string_view character) {
    if (++count == max_code_points) cut = line.size();
    line += character;
  };
  while (!text.empty() && count <= max_code_points) {
    char32_t code = 0;
    const auto character = take_character(text, code);
    if (is_space(code)) {
      space_due = !line.empty();
      continue;
    }
    if (space_due) add(" ");
    space_due = false;
    add(character);
  }
  return count > max_code_points ? line.substr(0, cut) + "…" : line;
}

std::string printable(std::string_view text, std::string_view keep) {
  return spelling_out(text, [&](char32_t code) {
    return steers_display(code) && (code > 0x7F || keep.find(static_cast<char>(code)) == std::string_view::npos);
  });
}

bool is_hidden(char32_t code) {
  if (code < 0x7F) return code < 0x20 && code != '\t' && code != '\n' && code != '\r';
  // Unicode's control characters and default ignorable code points, and the blank Braille pattern.
  constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>({{0x7F, 0x9F},
                                                                        {0xAD, 0xAD},
                                                                        {0x34F, 0x34F},
                                                                        {0x61C, 0x61C},
                                                                        {0x115F, 0x1160},
                                                                        {0x17B4, 0x17B5},
                                                                        {0x180B, 0x180F},
                                                                        {0x200B, 0x200F},
                                                                        {0x2028, 0x202E},
                                                                        {0x2060, 0x206F},
                                                                        {0x2800, 0x2800},
                                                                        {0x3164, 0x3164},
                                                                        {0xFE00, 0xFE0F},
                                                                        {0xFEFF, 0xFEFF},
                                                                        {0xFFA0, 0xFFA0},
                                                                        {0xFFF0, 0xFFFB},
                                                                        {0x1BCA0, 0x1BCA3},
                                                                        {0x1D173, 0x1D17A},
                                                                        {0xE0000, 0xE0FFF}});
  return std::ranges::any_of(ranges, [&](const auto &range) { return code >= range.first && code <= range.second; });
}

std::string with_hidden_spelled(std::string_view text) { return spelling_out(text, is_hidden); }

}  // namespace cowork
