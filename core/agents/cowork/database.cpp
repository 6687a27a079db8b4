#include "database.hpp"

#include <algorithm>
#include <mutex>
#include <thread>

#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/presence.hpp"
#include "base/stamp.hpp"
#include "base/text.hpp"
#include "setup/cache.hpp"
#include "sqlite/module.hpp"

namespace cowork::cowork_os {
namespace {

/// SQLite keeps -wal and -shm beside what a link leads to.
Path real_file(const Path &profile) {
  std::error_code error;
  const Path file = Database::file_in(profile);
  const Path target = std::filesystem::is_symlink(file, error) ? std::filesystem::canonical(file, error) : file;
  return error ? file : target;
}

Access access_to(const Path &file) {
  constexpr uintmax_t log_header_bytes = 32;
  std::error_code absent;
  if (std::filesystem::file_size(concat(file, "-wal"), absent) <= log_header_bytes || absent) return Access::file_alone;
  // A -shm that nobody holds is left from a crash, and SQLite can spin on it for ten seconds.
  return Presence::is_held(concat(file, "-shm")) ? Access::beside_writer : Access::own_index;
}

}  // namespace

bool Database::exists_in(const Path &profile) { return !profile.empty() && is_present(file_in(profile)); }

std::array<Path, 2> Database::files_in(const Path &profile) {
  return {file_in(profile), concat(real_file(profile), "-wal")};
}

void Database::read(const Path &profile, const std::function<void(Database &)> &reader) {
  // Looking at the -shm closes a descriptor of it, which would drop another thread's locks.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const Path file = real_file(profile);
  for (int attempt = 1; attempt <= 20; ++attempt) {
    Dependencies files;
    std::ranges::for_each(files_in(profile), files.watch());
    const Access access = access_to(file);
    try {
      reader(*from_module<const OpenDatabase>("sqlite", "cowork_open_database")(file, access));
      // The other ways in take no lock, so they count only if nothing moved meanwhile.
      if (access == Access::beside_writer || !files.changed()) return;
    } catch (const Error &error) {
      if (!files.changed() || attempt == 20) throw Error(file, ": ", error.problem());
    }
    std::this_thread::sleep_for(2ms * attempt);
  }
  throw Error(file, ": it kept changing while it was read", MayPass(), Remedy("try again"));
}

bool Database::has_table(std::string_view name) {
  return query("SELECT 1 FROM pragma_table_info(?1)")->with(name).next();
}

std::optional<std::string> stamps_at_rest(const Path &profile) {
  const auto has_rested = [](const Path &path, int64_t milliseconds) {
    return std::abs(now_epoch_ms() - written_at_ms(path).value_or(0)) >= milliseconds;
  };
  const auto [file, log] = Database::files_in(profile);
  const std::string stamps = concat(stamp_of(file.c_str()), ' ', stamp_of(log.c_str()), ' ');
  // A commit shows only once its -wal is flushed, which a busy disk can delay by seconds.
  return has_rested(file, 500) && has_rested(log, 10'000) ? std::optional(stamps) : std::nullopt;
}

Json cached_until_written(const Path &profile, std::string_view slot, std::string_view other_inputs,
                          const std::function<Json()> &compute) {
  const auto stamps = stamps_at_rest(profile);
  return stamps ? cached(concat("at rest ", slot, ' ', profile), concat(*stamps, other_inputs), compute) : compute();
}

}  // namespace cowork::cowork_os
