#include "module.hpp"

#include <sqlite3.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "read_only_vfs.hpp"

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

class Statement final : public Rows {
 public:
  explicit Statement(sqlite3_stmt *statement) : statement_(statement, sqlite3_finalize) {}

  bool next() override {
    const int result = sqlite3_step(statement_.get());
    if (result != SQLITE_ROW && result != SQLITE_DONE) fail(sqlite3_db_handle(statement_.get()));
    return result == SQLITE_ROW;
  }
  [[nodiscard]] std::string_view text(int column) const override {
    const auto *data = reinterpret_cast<const char *>(sqlite3_column_text(statement_.get(), column));
    return {data, static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
  }
  [[nodiscard]] int64_t integer(int column) const override { return sqlite3_column_int64(statement_.get(), column); }
  [[nodiscard]] double real(int column) const override { return sqlite3_column_double(statement_.get(), column); }

 private:
  void restart() override { sqlite3_reset(statement_.get()); }
  void bind(int index, int64_t number) override { sqlite3_bind_int64(statement_.get(), index, number); }
  void bind(int index, std::string_view text) override {
    sqlite3_bind_text(statement_.get(), index, text.data(), static_cast<int>(text.size()), SQLITE_TRANSIENT);
  }

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)> statement_;
};

class Connection final : public Database {
 public:
  Connection(const Path &file, Access access);

  std::unique_ptr<Rows> query(const std::string &sql) override {
    sqlite3_stmt *statement = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK)
      fail(connection_.get());
    return std::make_unique<Statement>(statement);
  }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3 *)> connection_;
};

Connection::Connection(const Path &file, Access access) : connection_(nullptr, sqlite3_close) {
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
  if (access == Access::own_index) query("PRAGMA locking_mode = EXCLUSIVE")->next();
  query("BEGIN")->next();
}

std::unique_ptr<Database> open_database(const Path &file, Access access) {
  return std::make_unique<Connection>(file, access);
}

}  // namespace

COWORK_EXPORTED const OpenDatabase cowork_open_database = open_database;

}  // namespace cowork::cowork_os
