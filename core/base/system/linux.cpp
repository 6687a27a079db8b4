#include <fcntl.h>
#include <linux/magic.h>
#include <malloc.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>

#include "base/system.hpp"

namespace cowork::system {
namespace {

struct flock whole_file(short type) {
  struct flock range{};
  range.l_type = type;
  return range;
}

bool is_on_a_local_disk(const char *folder) {
  constexpr uint32_t zfs = 0x2FC12FC1;
  constexpr auto local = std::to_array<uint32_t>({EXT4_SUPER_MAGIC, BTRFS_SUPER_MAGIC, XFS_SUPER_MAGIC,
                                                  F2FS_SUPER_MAGIC, TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC, zfs});
  struct statfs disk{};
  return statfs(folder, &disk) == 0 && std::ranges::count(local, static_cast<uint32_t>(disk.f_type)) > 0;
}

}  // namespace

std::optional<Path> mac_root() { return std::nullopt; }

Path running_program() { return std::filesystem::read_symlink("/proc/self/exe"); }
char **environment() { return environ; }

const timespec &written_at(const struct stat &status) { return status.st_mtim; }
const timespec &changed_at(const struct stat &status) { return status.st_ctim; }

int close_the_rest(posix_spawn_file_actions_t &actions, int count) {
  posix_spawn_file_actions_addclosefrom_np(&actions, count);
  return 0;
}

// Unlike flock(), these can be tested without taking them.
bool try_lock(const Descriptor &file, Lock kind) {
  auto range = whole_file(kind == Lock::shared ? F_RDLCK : F_WRLCK);
  return fcntl(file.get(), F_OFD_SETLK, &range) == 0;
}

bool is_locked(const Descriptor &file) {
  auto range = whole_file(F_WRLCK);
  return fcntl(file.get(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

Descriptor file_to_send(std::string_view bytes) {
  Descriptor file(memfd_create("card", MFD_CLOEXEC));
  if (write(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) file.close();
  return file;
}

ssize_t send_with_file(int socket, std::string_view head, const Descriptor &file, size_t offset, size_t size) {
  if (!head.empty()) return send(socket, head.data(), head.size(), MSG_MORE);
  auto start = static_cast<off_t>(offset);
  return sendfile(socket, file.get(), &start, size);
}

void tune_heap(Lifetime lifetime) {
  // By default each thread's heap grows in small steps, and every step stops the other threads' page faults.
  constexpr int heap_step = 2 << 20;
  mallopt(M_TOP_PAD, heap_step);
  mallopt(M_MMAP_THRESHOLD, heap_step);
  // With an arena for each thread, every rebuild of the card would leave its memory in another one.
  if (lifetime == Lifetime::server) mallopt(M_ARENA_MAX, 2);
}

FolderAlarm::FolderAlarm() : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

bool FolderAlarm::listen_to(const char *folder) const {
  constexpr uint32_t changes = IN_CREATE | IN_MODIFY | IN_ATTRIB | IN_MOVE | IN_DELETE | IN_MOVE_SELF | IN_DELETE_SELF;
  return is_on_a_local_disk(folder) && inotify_add_watch(events_.get(), folder, changes | IN_ONLYDIR) >= 0;
}

bool FolderAlarm::has_rung() const {
  bool rang = false;
  std::array<char, 16384> events;
  while (read(events_.get(), events.data(), events.size()) > 0) rang = true;
  return rang;
}

}  // namespace cowork::system
