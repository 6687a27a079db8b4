#pragma once

#include <string>

namespace cowork::cowork_os {

/// CoWork's password in the system's keychain. It never prompts, takes under 2 s, and throws if it gets none.
/// The caller must not keep it.
std::string keychain_password();

}  // namespace cowork::cowork_os
