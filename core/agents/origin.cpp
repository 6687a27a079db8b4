#include "agents/origin.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork {

LineIndex::LineIndex(const Path &name, std::string_view text) : text_(without_bom(text)) {
  try {
    index_keys(name);
  } catch (const Error &) {
    offsets_.clear();
  }
}

void LineIndex::index_keys(const Path &name) {
  if (name.extension() == ".json" || name.extension() == ".jsonc") {
    const auto note_key = [&](std::span<const std::string_view> keys, size_t offset) {
      std::string pointer;
      for (const std::string_view key : keys) pointer = json_pointer(pointer, key);
      offsets_.emplace(pointer, offset);
    };
    constexpr size_t deepest_key = 5;
    parse_json(text_, {.syntax = JsonSyntax::with_comments,
                       .wants = [](auto keys) { return keys.size() < deepest_key; },
                       .on_key = note_key});
  } else if (name.extension() == ".toml") {
    std::vector<size_t> starts = {0};
    for (size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;) starts.push_back(++at);
    Lines lines;
    parse_toml(text_, &lines);
    for (const auto &[pointer, line] : lines)
      offsets_.emplace(pointer, starts.at(static_cast<size_t>(std::max(line, 1) - 1)));
  }
}

size_t LineIndex::offset_of(std::string_view pointer) const {
  if (!offsets_.empty()) {
    while (!pointer.empty() && !offsets_.contains(pointer)) pointer = pointer.substr(0, pointer.rfind('/'));
    return pointer.empty() ? std::string::npos : offsets_.find(pointer)->second;
  }
  // In YAML or a list of variables, each key stands after the one above it.
  size_t offset = std::string::npos;
  for (const std::string_view key : split(pointer, '/')) {
    const size_t from = offset == std::string::npos ? 0 : offset;
    const size_t found = std::min(text_.find(concat(key, ':'), from), text_.find(concat(key, '='), from));
    if (!key.empty() && found != std::string::npos) offset = found;
  }
  return offset;
}

int LineIndex::line_of(std::string_view pointer, const std::string &text) const {
  size_t offset = offset_of(pointer);
  for (const std::string &spelling : {compact_json(Json(text)), text}) {
    const size_t found =
        text.empty() ? std::string::npos : text_.find(spelling, offset == std::string::npos ? 0 : offset);
    if (found == std::string::npos) continue;
    offset = found;
    break;
  }
  if (offset == std::string::npos) return 0;
  return static_cast<int>(std::ranges::count(std::string_view(text_).substr(0, offset), '\n') + 1);
}

std::string LineFinder::place_of(const Origin &origin) {
  if (origin.pointer.empty() && origin.text.empty()) return origin.file;
  try {
    if (!files_.contains(origin.file))
      files_.try_emplace(origin.file, origin.file, read_file(origin.file, limits::import_bytes).value_or(""));
  } catch (const Error &) {
    return origin.file;
  }
  const int line = files_.at(origin.file).line_of(origin.pointer, origin.text);
  return line == 0 ? origin.file.native() : concat(origin.file, ':', line);
}

}  // namespace cowork
