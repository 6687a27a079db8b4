#pragma once

#include "base/error.hpp"

namespace cowork::cowork_os {

/// CoWork's password, from the `security` program below `root`. That may open a dialog, so it throws unless a person is
/// at the terminal.
std::string mac_keychain_password(const Path &root);

}  // namespace cowork::cowork_os
