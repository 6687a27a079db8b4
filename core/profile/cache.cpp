#include "profile/cache.hpp"

#include "base/digest.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "profile/database.hpp"
#include "profile/state.hpp"

namespace cowork {
namespace {

/// Covers the value too, so that a damaged one is a miss even if it still parses.
std::string seal(std::string_view inputs_digest, std::string_view value) {
  return sha256_hex(concat(COWORK_HOST_VERSION, inputs_digest, value)) + '\n';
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

Json cached_until_written(const Path &profile, std::string_view slot, std::string_view other_inputs,
                          const std::function<Json()> &compute) {
  const auto [file, log] = Database::files_in(profile);
  const std::string inputs = concat(stamp_of(file.c_str()), ' ', stamp_of(log.c_str()), ' ', other_inputs);
  // A commit shows only once its -wal is flushed, which a busy disk can delay by seconds.
  if (!has_rested(file, 500) || !has_rested(log, 10'000)) return compute();
  return cached(concat("at rest ", slot, ' ', profile), inputs, compute);
}

}  // namespace cowork
