#include "reading.hpp"

#include <zstd.h>

#include <cstring>
#include <memory>

#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "line.hpp"

namespace cowork::logs {
namespace {

// Small enough that it is still in the processor's cache when it is parsed.
constexpr size_t piece_bytes = 256 * limits::kib;
constexpr size_t fingerprint_bytes = 64 * limits::kib;

/// Fills the start of a buffer, and returns how much; 0 at the end.
using Source = std::function<size_t(std::span<char>)>;

Source decompressed(Source packed, const Path &path) {
  struct Stream {
    std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx *)> context{ZSTD_createDCtx(), ZSTD_freeDCtx};
    std::string piece = std::string(piece_bytes, '\0');
    ZSTD_inBuffer input{piece.data(), 0, 0};
    bool is_in_a_frame = false;
  };
  return [packed = std::move(packed), &path, stream = std::make_shared<Stream>()](std::span<char> buffer) {
    ZSTD_outBuffer output{buffer.data(), buffer.size(), 0};
    while (output.pos == 0) {
      if (stream->input.pos == stream->input.size) stream->input = {stream->piece.data(), packed(stream->piece), 0};
      if (stream->input.size == 0 && !stream->is_in_a_frame) break;
      const size_t status = ZSTD_decompressStream(stream->context.get(), &output, &stream->input);
      if (ZSTD_isError(status) != 0) throw Error(path, ": cannot unpack it: ", ZSTD_getErrorName(status));
      if (stream->input.size == 0 && output.pos == 0) throw Error(path, ": cannot unpack it: it is cut short");
      stream->is_in_a_frame = status != 0;
    }
    return output.pos;
  };
}

Key fingerprint_of(int file, uint64_t end, const Path &path) {
  thread_local std::string bytes(fingerprint_bytes, '\0');
  const auto hash_at = [&](uint64_t offset) {
    const auto part = std::span(bytes).first(std::min<uint64_t>(end, fingerprint_bytes));
    return key_of({part.data(), read_at(file, offset, part, path.native())});
  };
  return key_of(hash_at(0), end > fingerprint_bytes ? hash_at(end - fingerprint_bytes) : 0);
}

class LineReader {
 public:
  LineReader(Reading &reading, const Path &path, const Format &format)
      : position_(reading.position), notes_(reading.extract, path), format_(format) {}

  void read_lines(const Source &source) {
    size_t filled = 0;
    uint64_t dropped = 0;  // of a line that is past the limit
    while (const size_t count = source(room_after(filled))) {
      const std::string_view text(buffer().data(), filled + count);
      size_t start = 0;
      for (size_t end = text.find('\n', filled); end != std::string_view::npos; end = text.find('\n', start)) {
        const std::string_view line = text.substr(start, end - start);
        if (dropped > 0 || line.size() > limits::log_line_bytes || !take(line)) count_unreadable();
        ++position_.lines;
        position_.offset += std::exchange(dropped, 0) + end + 1 - start;
        start = end + 1;
      }
      filled = text.size() - start;
      if (filled > limits::log_line_bytes) dropped += std::exchange(filled, 0);
      if (start > 0) std::memmove(buffer().data(), text.data() + start, filled);
    }
    // The agent may be in the middle of its last line, and then that does not parse.
    position_.can_resume = filled == 0 || dropped > 0 || !take({buffer().data(), filled});
  }

  void read_whole(const Source &source) {
    size_t filled = 0;
    while (const size_t count = source(room_after(filled))) {
      filled += count;
      if (filled > limits::log_line_bytes)
        throw Error(notes_.path, ": it is larger than the limit of ", size_text(limits::log_line_bytes));
    }
    if (!take({buffer().data(), filled})) count_unreadable();
  }

 private:
  static std::string &buffer() {
    thread_local std::string bytes;
    return bytes;
  }

  static std::span<char> room_after(size_t filled) {
    // The parser reads a little past the end of its text.
    buffer().resize(std::max(buffer().size(), filled + piece_bytes + simdjson::SIMDJSON_PADDING));
    return std::span(buffer()).subspan(filled, piece_bytes);
  }

  void count_unreadable() {
    if (position_.unreadable++ == 0) position_.first_unreadable = position_.lines + 1;
  }

  [[nodiscard]] bool can_skip(std::string_view line) const {
    constexpr size_t telling_bytes = 256;
    if (!line.ends_with('}') || !format_.can_skip(line.substr(0, telling_bytes))) return false;
    const std::string_view other = format_.line_start;
    return other.empty() || memmem(line.data() + 1, line.size() - 1, other.data(), other.size()) == nullptr;
  }

  /// False if it is no JSON object, and so has changed nothing.
  bool take(std::string_view text) {
    text = trim(without_bom(text));
    if (text.empty() || can_skip(text)) return true;
    thread_local simdjson::dom::parser parser;
    auto parsed = parser.parse(text.data(), text.size(), false);
    // JavaScript cuts a long output in the middle of a surrogate pair, which only our own parser takes.
    if (parsed.error() == simdjson::STRING_ERROR)
      parsed = parser.parse(compact_json(try_parse_json(text, {JsonSyntax::foreign}).value_or(Json())));
    if (!parsed.is_object()) return false;
    try {
      format_.read_line(Value(parsed.value_unsafe()), notes_);
    } catch (const Error &) {
      count_unreadable();
    }
    return true;
  }

  Reading::Position &position_;
  Notes notes_;
  const Format &format_;
};

bool may_have_only_grown(const Reading::Position &position, const FileFacts &now) {
  return position.can_resume && position.file.inode == now.inode &&
         (position.file.size < now.size || position.file == now);
}

}  // namespace

uint64_t Reading::bytes_behind(const FileFacts &now) const {
  return may_have_only_grown(position, now) ? now.size - std::min(now.size, position.offset) : now.size;
}

bool catch_up(Reading &reading, const Path &path, const Format &format, const OnBytes &on_bytes) {
  const auto file = open_file(path, SIZE_MAX);
  const auto facts = file ? facts_of(file->get()) : std::nullopt;
  if (!facts) return false;
  Reading::Position &position = reading.position;
  if (!may_have_only_grown(position, *facts) ||
      position.fingerprint != fingerprint_of(file->get(), position.offset, path))
    reading = {};
  const auto cached = std::exchange(reading.extract.cached_events, {});
  reading.extract.events.assign(cached.begin(), cached.end());
  position.file = *facts;
  position.was_young = facts->is_young();

  const Source source = [&, offset = position.offset](std::span<char> buffer) mutable {
    const size_t count = read_at(file->get(), offset, buffer, path.native());
    offset += count;
    on_bytes(count);
    return count;
  };
  LineReader reader(reading, path, format);
  if (path.extension() == ".json") {
    reader.read_whole(source);
  } else if (path.extension() == ".zst") {
    reader.read_lines(decompressed(source, path));
    position.can_resume = false;
  } else {
    reader.read_lines(source);
    position.fingerprint = fingerprint_of(file->get(), position.offset, path);
  }
  return true;
}

}  // namespace cowork::logs
