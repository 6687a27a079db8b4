#pragma once

#include "base/system.hpp"

namespace cowork {

// The installed tree is found from the running program, so it can be moved.

inline const Path &own_executable() {
  // Asked once: the answer changes if the file is replaced while we run.
  static const Path executable = system::running_program();
  return executable;
}

inline Path install_prefix() { return own_executable().parent_path().parent_path(); }
inline Path private_library_folder() {
  const bool is_the_worker = own_executable().filename() == "cowork-worker";
  return is_the_worker ? own_executable().parent_path() : install_prefix() / "lib/cowork-host";
}

}  // namespace cowork
