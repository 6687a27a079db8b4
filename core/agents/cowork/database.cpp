#include "database.hpp"

#include <sqlite3.h>
#include <unistd.h>

#include <mutex>
#include <thread>

#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/stamp.hpp"
#include "base/text.hpp"
#include "setup/cache.hpp"

namespace cowork::cowork_os {
namespace {

[[noreturn]] void fail(sqlite3 *connection) {
  const int code = sqlite3_errcode(connection);
  std::string_view remedy = "check that it is a CoWork OS database, or restore it from a backup";
  if (code == SQLITE_BUSY) remedy = "try again once CoWork has finished writing";
  if (code == SQLITE_CANTOPEN || code == SQLITE_READONLY)
    remedy = "check that you may read it and its -wal and -shm files";
  throw Error(sqlite3_errmsg(connection), Remedy(remedy));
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
  const Path file = real_file(profile);
  return {file, concat(file, "-wal")};
}

Database::Database(const Path &file, bool immutable) : connection_(nullptr, sqlite3_close) {
  // Counting allocations takes a lock on each, and reading CoWork's schema makes thousands.
  static std::once_flag configured;
  std::call_once(configured, [] { sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); });

  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) throw Error("it is no regular file that you may read");
  // readonly_shm: never make or change the -shm file, which CoWork must be able to write.
  const bool has_index = is_present(concat(file, "-shm"));
  const auto *mode = immutable ? "immutable=1" : has_index ? "mode=ro&readonly_shm=1" : "mode=ro&vfs=unix-none";
  sqlite3 *opened = nullptr;
  const int result = sqlite3_open_v2(uri_of(file, mode).c_str(), &opened,
                                     SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  if (result != SQLITE_OK) fail(opened);
  sqlite3_busy_timeout(opened, 5000);
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, limits::settings_row_bytes);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  // A copied profile can have a -wal and no -shm. In this mode SQLite indexes the -wal in memory.
  if (!immutable && !has_index) query("PRAGMA locking_mode = EXCLUSIVE").next();
  query("BEGIN").next();
}

void Database::read(const Path &profile, const std::function<void(Database &)> &reader) {
  const auto files = files_in(profile);
  const auto &[file, log] = files;
  const Path index = concat(file, "-shm");
  const auto stamps = [&] {
    return std::array{stamp_of(files[0].c_str()), stamp_of(files[1].c_str()), stamp_of(index.c_str())};
  };
  for (int attempt = 1; attempt <= 20; ++attempt) {
    // With no -wal, an ordinary open would make one, and as another user's it would break CoWork's
    // next write. The other ways in take no lock, so they count only if nothing moved meanwhile.
    const auto before = stamps();
    const bool immutable = !is_present(log);
    const bool locked = !immutable && is_present(index);
    try {
      Database database(file, immutable);
      reader(database);
      if (locked || stamps() == before) return;
    } catch (const Error &error) {
      if (stamps() == before || attempt == 20) throw Error(file, ": ", error.problem());
    }
    std::this_thread::sleep_for(2ms * attempt);
  }
  throw Error(file, ": it kept changing while it was read", Remedy("try again"));
}

Rows Database::query(const std::string &sql) {
  sqlite3_stmt *statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) fail(connection_.get());
  return Rows(statement);
}

bool Database::has_table(std::string_view name) {
  return query("SELECT 1 FROM pragma_table_info(?1)").with(name).next();
}

Json cached_until_written(const Path &profile, std::string_view slot, std::string_view other_inputs,
                          const std::function<Json()> &compute) {
  const auto has_rested = [](const Path &path, int64_t milliseconds) {
    return std::abs(now_epoch_ms() - written_at_ms(path).value_or(0)) >= milliseconds;
  };
  const auto [file, log] = Database::files_in(profile);
  const std::string inputs = concat(stamp_of(file.c_str()), ' ', stamp_of(log.c_str()), ' ', other_inputs);
  // A commit shows only once its -wal is flushed, which a busy disk can delay by seconds.
  if (!has_rested(file, 500) || !has_rested(log, 10'000)) return compute();
  return cached(concat("at rest ", slot, ' ', profile), inputs, compute);
}

}  // namespace cowork::cowork_os
