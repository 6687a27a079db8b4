#include "base/trust.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "base/system.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

void require_own(const Path &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw Error(path, ": ", errno_text());
  const std::string quoted = shell_word(path.native());
  if (status.st_uid != geteuid() && status.st_uid != 0) {
    throw Error(path, " belongs to another user (uid ", status.st_uid, ")",
                Remedy("run as that user with sudo -u, or, ", "if you trust it, chown it and chmod go-w ", quoted));
  }
  // On Linux a user's group is usually theirs alone. On a Mac everyone is in `staff`.
  const bool group_is_own = status.st_gid == getegid() && !system::is_mac();
  const bool foreign_group_writes = (status.st_mode & S_IWGRP) != 0 && !group_is_own;
  if ((status.st_mode & S_IWOTH) != 0 || foreign_group_writes) {
    throw Error("other users can write to ", path, Remedy("run: chmod go-w ", quoted));
  }
}

}  // namespace

void require_trusted(const Path &file) {
  require_own(file);
  require_own(file.parent_path());
  // Whoever can replace a link's target chooses the code just as well.
  std::error_code error;
  const Path target = std::filesystem::canonical(file, error);
  if (error) throw Error(file, ": ", error.message());
  require_own(target.parent_path());
}

}  // namespace cowork
