#include "base/stamp.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "base/clock.hpp"

namespace cowork {

namespace {

int64_t epoch_ms(const timespec &time) { return time.tv_sec * 1000 + time.tv_nsec / 1'000'000; }

}  // namespace

std::optional<int64_t> written_at_ms(const Path &path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(epoch_ms(status.st_mtim)) : std::nullopt;
}

Stamp stamp_of(const char *path) {
  struct stat status{};
  if (stat(path, &status) != 0) return -errno;

  // File times move in ticks, so a second edit can leave them as they were; and SQLite shows a
  // commit to readers some time after it wrote it. So a young file's stamp changes once more, by
  // itself, when the file has settled, and whoever read it too early reads it again.
  constexpr int64_t settle_ms = 500;
  const bool young = std::abs(now_epoch_ms() - epoch_ms(status.st_mtim)) < settle_ms;

  // Not the change time: as root, merely reading a database moves that of its -wal file.
  const auto facts =
      std::to_array<uint64_t>({status.st_dev, status.st_ino, status.st_mode, status.st_uid, status.st_gid,
                               static_cast<uint64_t>(status.st_size), static_cast<uint64_t>(status.st_mtim.tv_sec),
                               static_cast<uint64_t>(status.st_mtim.tv_nsec), static_cast<uint64_t>(young)});
  return static_cast<Stamp>(
      std::hash<std::string_view>()({reinterpret_cast<const char *>(facts.data()), sizeof facts}));
}

bool Dependencies::changed() const {
  return std::ranges::any_of(stamps_, [](const auto &entry) { return stamp_of(entry.first.c_str()) != entry.second; });
}

}  // namespace cowork
