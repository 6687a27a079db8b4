#include "database.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/presence.hpp"
#include "base/stamp.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "read_only_vfs.hpp"
#include "setup/cache.hpp"

namespace cowork::cowork_os {
namespace {

[[noreturn]] void fail(sqlite3 *connection) {
  const std::string message = sqlite3_errmsg(connection);
  switch (sqlite3_errcode(connection)) {
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
      throw Error(message, MayPass(), Remedy("try again once CoWork has finished writing"));
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_IOERR:
      throw Error(message, MayPass(), Remedy("check that you may read it and its -wal and -shm files"));
    case SQLITE_TOOBIG:
      throw TooLarge("the row is larger than the limit of ", size_text(limits::settings_row_bytes));
    default:
      throw Error(message, Remedy("check that it is a CoWork OS database, or restore it from a backup"));
  }
}

std::string uri_of(const Path &file, std::string_view query) {
  return concat("file:", replace_all(replace_all(replace_all(file.native(), "%", "%25"), "?", "%3F"), "#", "%23"), '?',
                query);
}

/// SQLite keeps -wal and -shm beside what a link leads to.
Path real_file(const Path &profile) {
  std::error_code error;
  const Path file = Database::file_in(profile);
  const Path target = std::filesystem::is_symlink(file, error) ? std::filesystem::canonical(file, error) : file;
  return error ? file : target;
}

}  // namespace

Rows::Rows(sqlite3_stmt *statement) : statement_(statement, sqlite3_finalize) {}
void Rows::restart() { sqlite3_reset(statement_.get()); }
void Rows::bind(int index, int64_t number) { sqlite3_bind_int64(statement_.get(), index, number); }

void Rows::bind(int index, std::string_view text) {
  sqlite3_bind_text(statement_.get(), index, text.data(), static_cast<int>(text.size()), SQLITE_TRANSIENT);
}

bool Rows::next() {
  const int result = sqlite3_step(statement_.get());
  if (result != SQLITE_ROW && result != SQLITE_DONE) fail(sqlite3_db_handle(statement_.get()));
  return result == SQLITE_ROW;
}

std::string_view Rows::text(int column) const {
  const auto *data = reinterpret_cast<const char *>(sqlite3_column_text(statement_.get(), column));
  return {data, static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }
double Rows::real(int column) const { return sqlite3_column_double(statement_.get(), column); }

bool Database::exists_in(const Path &profile) { return !profile.empty() && is_present(file_in(profile)); }

std::array<Path, 2> Database::files_in(const Path &profile) {
  return {file_in(profile), concat(real_file(profile), "-wal")};
}

Database::Access Database::access_to(const Path &file) {
  constexpr uintmax_t log_header_bytes = 32;
  std::error_code absent;
  if (std::filesystem::file_size(concat(file, "-wal"), absent) <= log_header_bytes || absent) return Access::file_alone;
  // A -shm that nobody holds is left from a crash, and SQLite can spin on it for ten seconds.
  return Presence::is_held(concat(file, "-shm")) ? Access::beside_writer : Access::own_index;
}

Database::Database(const Path &file, Access access) : connection_(nullptr, sqlite3_close) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) throw Error("it is no regular file that you may read");
  // readonly_shm: the -shm is not opened through the VFS.
  const auto *mode = access == Access::file_alone ? "immutable=1" : "mode=ro&readonly_shm=1";
  sqlite3 *opened = nullptr;
  const int result =
      sqlite3_open_v2(uri_of(file, mode).c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX,
                      read_only_vfs(access == Access::beside_writer));
  connection_.reset(opened);
  if (result != SQLITE_OK) fail(opened);
  sqlite3_busy_timeout(opened, 5000);
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, limits::settings_row_bytes);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  // In this mode SQLite indexes the -wal in memory.
  if (access == Access::own_index) query("PRAGMA locking_mode = EXCLUSIVE").next();
  query("BEGIN").next();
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
      Database database(file, access);
      reader(database);
      // The other ways in take no lock, so they count only if nothing moved meanwhile.
      if (access == Access::beside_writer || !files.changed()) return;
    } catch (const Error &error) {
      if (!files.changed() || attempt == 20) throw Error(file, ": ", error.problem());
    }
    std::this_thread::sleep_for(2ms * attempt);
  }
  throw Error(file, ": it kept changing while it was read", MayPass(), Remedy("try again"));
}

Rows Database::query(const std::string &sql) {
  sqlite3_stmt *statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) fail(connection_.get());
  return Rows(statement);
}

bool Database::has_table(std::string_view name) {
  return query("SELECT 1 FROM pragma_table_info(?1)").with(name).next();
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
