#pragma once

namespace cowork::cowork_os {

/// The name of a SQLite VFS that opens every named file for reading only, and can create, change and
/// delete none. Opening read-only is not enough: SQLite then still makes and removes a -wal.
/// Without `takes_locks` it needs no -shm.
const char *read_only_vfs(bool takes_locks);

}  // namespace cowork::cowork_os
