#include "base/presence.hpp"

#include <fcntl.h>

#include "base/files.hpp"

namespace cowork {

std::optional<Presence> Presence::lock(const Path &file, system::Lock kind) {
  make_private_folders(file.parent_path());
  Descriptor opened(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600));
  if (opened && system::try_lock(opened, kind)) return Presence(std::move(opened));
  if (opened && errno == EAGAIN) return std::nullopt;
  throw Error(file, ": cannot lock it: ", errno_text());
}

Presence Presence::share(const Path &file) {
  auto presence = lock(file, system::Lock::shared);
  if (!presence) throw Error(file, ": another program has locked it");
  return std::move(*presence);
}

std::optional<Presence> Presence::claim(const Path &file) { return lock(file, system::Lock::exclusive); }

bool Presence::is_held(const Path &file) {
  const Descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  return opened && system::is_locked(opened);
}

}  // namespace cowork
