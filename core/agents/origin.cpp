#include "agents/origin.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/unicode.hpp"

namespace cowork {

LineFinder::Index LineFinder::index_of(const Path &file) {
  Index index{std::string(without_bom(read_file(file, limits::import_bytes).value_or("")))};
  if (file.extension() == ".json" || file.extension() == ".jsonc") {
    const auto note_key = [&](std::span<const std::string_view> keys, size_t offset) {
      std::string pointer;
      for (const std::string_view key : keys) pointer = json_pointer(pointer, key);
      index.offsets.emplace(pointer, offset);
    };
    constexpr size_t deepest_key = 4;
    parse_json(index.text, {.syntax = JsonSyntax::with_comments,
                            .wants = [](auto keys) { return keys.size() < deepest_key; },
                            .on_key = note_key});
  } else if (file.extension() == ".toml") {
    std::vector<size_t> starts = {0};
    for (size_t at = 0; (at = index.text.find('\n', at)) != std::string::npos;) starts.push_back(++at);
    Lines lines;
    parse_toml(index.text, &lines);
    for (const auto &[pointer, line] : lines)
      index.offsets.emplace(pointer, starts.at(static_cast<size_t>(std::max(line, 1) - 1)));
  }
  return index;
}

std::string LineFinder::place_of(const Origin &origin) {
  if (origin.pointer.empty() && origin.text.empty()) return origin.file;
  const auto [entry, is_new] = files_.try_emplace(origin.file);
  try {
    if (is_new) entry->second = index_of(origin.file);
  } catch (const Error &) {
    return origin.file;
  }
  const auto &[text, offsets] = entry->second;
  std::string_view pointer = origin.pointer;
  while (!pointer.empty() && !offsets.contains(pointer)) pointer = pointer.substr(0, pointer.rfind('/'));
  size_t offset = pointer.empty() ? std::string::npos : offsets.find(pointer)->second;
  for (const std::string &spelling : {compact_json(Json(origin.text)), origin.text}) {
    const size_t found = origin.text.empty() ? std::string::npos : text.find(spelling, pointer.empty() ? 0 : offset);
    if (found == std::string::npos) continue;
    offset = found;
    break;
  }
  if (offset == std::string::npos) return origin.file;
  return concat(origin.file, ':', std::ranges::count(std::string_view(text).substr(0, offset), '\n') + 1);
}

}  // namespace cowork
