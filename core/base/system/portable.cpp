#include <sys/file.h>

#include <cstdlib>

#include "base/clock.hpp"
#include "base/system.hpp"

#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#endif

namespace cowork::system {
namespace {

/// flock() is tested only by taking it, so a holder may be a mere onlooker who is about to let go.
bool lock_patiently(const Descriptor &file, int kind) {
  int error = 0;
  const auto is_decided = [&] {
    error = flock(file.get(), kind | LOCK_NB) == 0 ? 0 : errno;
    return error != EWOULDBLOCK;
  };
  wait_for(is_decided, 30ms, 2ms);
  errno = error;
  return error == 0;
}

}  // namespace

// Only the first half of this has never been run.
#ifdef __APPLE__

constexpr const char *own_mac_root = "/";

Path running_program() {
  uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.c_str());
}
char **environment() { return *_NSGetEnviron(); }
const timespec &written_at(const struct stat &status) { return status.st_mtimespec; }
const timespec &changed_at(const struct stat &status) { return status.st_ctimespec; }
int close_the_rest(posix_spawn_file_actions_t & /*actions*/, int /*count*/) { return POSIX_SPAWN_CLOEXEC_DEFAULT; }

#else

constexpr const char *own_mac_root = "";

Path running_program() { return std::filesystem::read_symlink("/proc/self/exe"); }
char **environment() { return environ; }
const timespec &written_at(const struct stat &status) { return status.st_mtim; }
const timespec &changed_at(const struct stat &status) { return status.st_ctim; }
int close_the_rest(posix_spawn_file_actions_t &actions, int count) {
  posix_spawn_file_actions_addclosefrom_np(&actions, count);
  return 0;
}

#endif

std::optional<Path> mac_root() {
  // For tests: a folder that stands for a Mac's disk, or, if empty, Linux's folders and rules.
  const char *stand_in = std::getenv("COWORK_HOST_MAC_ROOT");
  const Path root = stand_in == nullptr ? own_mac_root : stand_in;
  return root.empty() ? std::nullopt : std::optional(root);
}

bool try_lock(const Descriptor &file, Lock kind) {
  return lock_patiently(file, kind == Lock::shared ? LOCK_SH : LOCK_EX);
}

bool is_locked(const Descriptor &file) {
  if (!lock_patiently(file, LOCK_EX)) return errno == EWOULDBLOCK;
  flock(file.get(), LOCK_UN);
  return false;
}

Descriptor file_to_send(std::string_view /*bytes*/) { return Descriptor(); }

ssize_t send_with_file(int /*socket*/, std::string_view /*head*/, const Descriptor & /*file*/, size_t /*offset*/,
                       size_t /*size*/) {
  errno = EBADF;
  return -1;
}

void tune_heap(Lifetime /*lifetime*/) {}

// It hears nothing, and so every path is polled.
FolderAlarm::FolderAlarm() = default;
bool FolderAlarm::listen_to(const char * /*folder*/) const { return static_cast<bool>(events_); }
bool FolderAlarm::has_rung() const { return static_cast<bool>(events_); }

}  // namespace cowork::system
