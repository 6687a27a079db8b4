#pragma once

#include <string>

namespace cowork::cowork_os {

/// CoWork's password in the system's keychain. Throws if it gets none. On Linux it never prompts, and takes under 2 s.
/// The caller must not keep it.
std::string keychain_password();

}  // namespace cowork::cowork_os
