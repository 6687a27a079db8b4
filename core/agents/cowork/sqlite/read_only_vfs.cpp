#include "read_only_vfs.hpp"

#include <sqlite3.h>

namespace cowork::cowork_os {
namespace {

/// A copy of one of SQLite's own, with the two calls replaced that can harm a file.
struct Vfs : sqlite3_vfs {
  Vfs(const char *own_name, const char *base_name)
      : sqlite3_vfs(*sqlite3_vfs_find(base_name)), base(sqlite3_vfs_find(base_name)) {
    zName = own_name;
    xOpen = open;
    xDelete = [](sqlite3_vfs *, const char *, int) { return SQLITE_OK; };
    sqlite3_vfs_register(this, 0);
  }

  static int open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *granted) {
    // A file with no name is SQLite's own scratch space, for sorting.
    if (name != nullptr) {
      // Opened as a journal, a file would be given the database's owner and mode.
      const int kind =
          (flags & SQLITE_OPEN_MAIN_DB) != 0 ? SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_URI : SQLITE_OPEN_SUPER_JOURNAL;
      flags = SQLITE_OPEN_READONLY | kind;
    }
    sqlite3_vfs *base = static_cast<Vfs *>(vfs)->base;
    return base->xOpen(base, name, file, flags, granted);
  }

  sqlite3_vfs *base;
};

}  // namespace

const char *read_only_vfs(bool takes_locks) {
  // Counting allocations takes a lock on each, and reading CoWork's schema makes thousands.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  // Not const: SQLite links them into its list.
  static Vfs locking("cowork-host", "unix");
  static Vfs lockless("cowork-host-no-locks", "unix-none");
  return (takes_locks ? locking : lockless).zName;
}

}  // namespace cowork::cowork_os
