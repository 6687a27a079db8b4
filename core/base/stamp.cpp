#include "base/stamp.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/clock.hpp"
#include "base/system.hpp"

namespace cowork {

namespace {

constexpr int64_t settle_ms = 500;

int64_t epoch_ms(const timespec &time) { return time.tv_sec * 1000 + time.tv_nsec / 1'000'000; }

FileFacts facts_from(const struct stat &status) {
  // Unsigned, since a file's time can be any number.
  const auto ns = [](const timespec &time) {
    return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 +
                                static_cast<uint64_t>(time.tv_nsec));
  };
  return {status.st_ino, static_cast<uint64_t>(status.st_size), ns(system::written_at(status)),
          ns(system::changed_at(status))};
}

Stamp stamp_from(const struct stat &status, bool is_sqlite_log) {
  // SQLite moves the change time of a -wal whenever root merely reads the database.
  const timespec &changed = is_sqlite_log ? system::written_at(status) : system::changed_at(status);

  // File times move in ticks, so a second edit can leave them as they were. So a young file's stamp
  // changes once more, by itself, and whoever read it too early reads it again. SQLite shows a commit
  // only once its -wal is flushed, which a busy disk can delay, so that stamp changes each time its age doubles.
  const int64_t age_ms = std::min(std::abs(now_epoch_ms() - epoch_ms(changed)), is_sqlite_log ? 64'000 : settle_ms);
  const auto age_step = std::bit_width(static_cast<uint64_t>(age_ms / settle_ms));

  const auto whole = [](auto fact) { return static_cast<uint64_t>(fact); };
  const std::array facts = {whole(status.st_dev),
                            whole(status.st_ino),
                            whole(status.st_mode),
                            whole(status.st_uid),
                            whole(status.st_gid),
                            whole(status.st_size),
                            whole(epoch_ms(system::written_at(status))),
                            whole(changed.tv_sec),
                            whole(changed.tv_nsec),
                            whole(age_step)};
  return static_cast<Stamp>(
      std::hash<std::string_view>()({reinterpret_cast<const char *>(facts.data()), sizeof facts}));
}

}  // namespace

bool FileFacts::is_young() const {
  // Some disks keep only whole or even seconds.
  const int64_t tick_ms = changed_ns % 1'000'000'000 == 0 ? 2000 : 0;
  return std::abs(now_epoch_ms() - changed_ns / 1'000'000) < settle_ms + tick_ms;
}

std::optional<FileFacts> facts_of(const char *path) {
  struct stat status{};
  return stat(path, &status) == 0 ? std::optional(facts_from(status)) : std::nullopt;
}

std::optional<FileFacts> facts_of(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 ? std::optional(facts_from(status)) : std::nullopt;
}

std::optional<int64_t> written_at_ms(const Path &path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(epoch_ms(system::written_at(status))) : std::nullopt;
}

Stamp stamp_of(const char *path) {
  struct stat status{};
  return stat(path, &status) == 0 ? stamp_from(status, std::string_view(path).ends_with("-wal")) : -errno;
}

Stamp stamp_of(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 ? stamp_from(status, false) : -errno;
}

bool Dependencies::changed() const {
  return std::ranges::any_of(stamps_, [](const auto &entry) { return stamp_of(entry.first.c_str()) != entry.second; });
}

}  // namespace cowork
