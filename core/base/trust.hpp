#pragma once

#include "base/error.hpp"

namespace cowork {

/// Throws unless only this user and root can change `file`, which holds code or a command to run.
/// So an admin can read a colleague's profile without running anything from it.
void require_trusted(const Path &file);

}  // namespace cowork
