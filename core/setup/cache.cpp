#include "setup/cache.hpp"

#include "base/digest.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "setup/state.hpp"

namespace cowork {
namespace {

/// Covers the value too, so that a damaged one is a miss even if it still parses.
std::string seal(std::string_view inputs_digest, std::string_view value) {
  constexpr int layout = 3;  // goes up when any cached value changes its shape
  return sha256_hex(concat(COWORK_HOST_VERSION, layout, inputs_digest, value)) + '\n';
}

std::optional<Json> load(const Path &file, std::string_view inputs_digest) {
  try {
    const std::string stored = read_file(file, limits::state_bytes).value_or("");
    const std::string_view value = std::string_view(stored).substr(stored.find('\n') + 1);
    if (stored.starts_with(seal(inputs_digest, value))) return parse_json(value);
    return std::nullopt;
  } catch (const Error &) {
    return std::nullopt;
  }
}

bool store(const Path &file, std::string_view inputs_digest, JsonView value) {
  // sudo can keep HOME, and root's files there would lock its owner out of their cache.
  if (belongs_to_another_user(file.parent_path())) return false;
  try {
    const std::string text = compact_json(value);
    write_file_atomically(file, seal(inputs_digest, text) + text, WriteMode::replace_cache);
    return true;
  } catch (const Error &) {
    return false;
  }
}

}  // namespace

Json cached(std::string_view slot, std::string_view inputs, const std::function<Json()> &compute) {
  const Path base = xdg_folder("XDG_CACHE_HOME", ".cache");
  if (base.empty()) return compute();
  const Path file = base / "cowork-host" / sha256_hex(slot).substr(0, 32);
  const std::string inputs_digest = sha256(inputs);
  if (auto value = load(file, inputs_digest)) return std::move(*value);
  Json value = compute();
  store(file, inputs_digest, value);
  return value;
}

}  // namespace cowork
