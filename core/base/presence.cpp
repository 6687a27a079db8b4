#include "base/presence.hpp"

#include <fcntl.h>

#include "base/files.hpp"

namespace cowork {
namespace {

struct flock whole_file(short type) {
  struct flock range{};
  range.l_type = type;
  return range;
}

}  // namespace

// Open-file locks: flock() cannot be tested without taking it, and a classic lock is lost when
// any thread closes the same file.
std::optional<Presence> Presence::lock(const Path &file, short type) {
  make_private_folders(file.parent_path());
  Descriptor opened(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600));
  auto range = whole_file(type);
  if (opened && fcntl(opened.get(), F_OFD_SETLK, &range) == 0) return Presence(std::move(opened));
  if (opened && errno == EAGAIN) return std::nullopt;
  throw Error(file, ": cannot lock it: ", errno_text());
}

Presence Presence::share(const Path &file) {
  auto presence = lock(file, F_RDLCK);
  if (!presence) throw Error(file, ": another program has locked it");
  return std::move(*presence);
}

std::optional<Presence> Presence::claim(const Path &file) { return lock(file, F_WRLCK); }

bool Presence::is_held(const Path &file) {
  const Descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  auto range = whole_file(F_WRLCK);
  return opened && fcntl(opened.get(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace cowork
