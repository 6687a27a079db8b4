#pragma once

#include <spawn.h>
#include <sys/stat.h>

#include <optional>
#include <string_view>

#include "base/descriptor.hpp"
#include "base/error.hpp"

// All that POSIX leaves open. system/linux.cpp is the fast form. system/portable.cpp is what a Mac runs, and it runs on
// Linux too.
namespace cowork::system {

/// The top of the disk if this is a Mac, and so has a Mac's folders and rules.
std::optional<Path> mac_root();
inline bool is_mac() { return mac_root().has_value(); }

/// With no link in it.
Path running_program();
char **environment();

const timespec &written_at(const struct stat &status);
const timespec &changed_at(const struct stat &status);

/// Gives a child only its first `count` descriptors. Returns the flags that the spawn needs for that.
int close_the_rest(posix_spawn_file_actions_t &actions, int count);

/// A lock lasts as long as its descriptor, whoever else closes the same file. At a failure, errno is EAGAIN if another
/// holder is the cause.
enum class Lock : uint8_t { shared, exclusive };
bool try_lock(const Descriptor &file, Lock kind);
bool is_locked(const Descriptor &file);

/// A copy of `bytes` in memory that the kernel can send without copying. Closed where it cannot.
Descriptor file_to_send(std::string_view bytes);
/// Sends some of `head`, or, once that is empty, some of such a file. Returns as send() does.
ssize_t send_with_file(int socket, std::string_view head, const Descriptor &file, size_t offset, size_t size);

enum class Lifetime : uint8_t { command, server };
void tune_heap(Lifetime lifetime);

/// Is told by the system when an entry of a folder is made, written, moved or removed.
class FolderAlarm {
 public:
  FolderAlarm();
  /// False if a change there might go unheard, as on a network's disk.
  [[nodiscard]] bool listen_to(const char *folder) const;
  /// Since the last call.
  [[nodiscard]] bool has_rung() const;

 private:
  Descriptor events_;
};

}  // namespace cowork::system
