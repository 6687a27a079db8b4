#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "base/module.hpp"

enum class KeyringAnswer : uint8_t { found, no_bus, no_service, locked, no_item, none };

/// Asks the session's Secret Service for the item of `application`. It is a module of its own, loaded at the first
/// sealed row, so that nobody else needs libsystemd or waits for it to load.
COWORK_EXPORTED KeyringAnswer cowork_ask_keyring(const char *application,
                                                 std::chrono::steady_clock::time_point deadline, std::string &password);
