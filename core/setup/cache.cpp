#include "setup/cache.hpp"

#include "base/digest.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "setup/state.hpp"

namespace cowork {
namespace {

constexpr size_t seal_bytes = 64;

/// Covers the value too, so that a damaged one is a miss even if it still parses.
std::string seal(std::string_view inputs, std::string_view value) {
  constexpr int layout = 4;  // goes up when any cached value changes its shape
  const std::string head = concat(COWORK_HOST_VERSION, ' ', layout, ' ', std::hash<std::string_view>()(value), ' ');
  return sha256_hex_of_joined(std::array<std::string_view, 2>{head, inputs});
}

/// Empty if the user has no cache folder.
Path file_of(std::string_view slot) {
  const Path base = xdg_folder("XDG_CACHE_HOME", ".cache");
  return base.empty() ? base : base / "cowork-host" / sha256_hex(slot).substr(0, 32);
}

bool store(const Path &file, std::string_view bytes) {
  // sudo can keep HOME, and root's files there would lock its owner out of their cache.
  if (file.empty() || belongs_to_another_user(file.parent_path())) return false;
  try {
    write_file_atomically(file, bytes, WriteMode::replace_cache);
    return true;
  } catch (const Error &) {
    return false;
  }
}

}  // namespace

std::optional<MappedFile> cached_bytes(std::string_view slot, std::string_view inputs) {
  try {
    auto file = map_file(file_of(slot), limits::cache_bytes);
    if (!file || file->bytes.size() < seal_bytes) return std::nullopt;
    const std::string_view stored_seal = file->bytes.substr(file->bytes.size() - seal_bytes);
    file->bytes.remove_suffix(seal_bytes);
    return stored_seal == seal(inputs, file->bytes) ? file : std::nullopt;
  } catch (const Error &) {
    return std::nullopt;
  }
}

void cache_bytes(std::string_view slot, std::string_view inputs, std::string bytes) {
  bytes += seal(inputs, bytes);
  store(file_of(slot), bytes);
}

Json cached(std::string_view slot, std::string_view inputs, const std::function<Json()> &compute) {
  if (const auto file = cached_bytes(slot, inputs)) {
    if (auto value = try_parse_json(file->bytes)) return std::move(*value);
  }
  Json value = compute();
  cache_bytes(slot, inputs, compact_json(value));
  return value;
}

}  // namespace cowork
