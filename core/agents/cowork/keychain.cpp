#include "keychain.hpp"

#include <mutex>

#include "base/clock.hpp"
#include "base/system.hpp"
#include "keyring/module.hpp"
#include "mac_keychain.hpp"

namespace cowork::cowork_os {
namespace {

Problem problem_with(KeyringAnswer answer) {
  switch (answer) {
    case KeyringAnswer::no_bus:
      return Problem("there is no session bus to ask",
                     Remedy("run this in your desktop session, or set DBUS_SESSION_BUS_ADDRESS"));
    case KeyringAnswer::no_service:
      return Problem("no keyring is running", Remedy("log in to the desktop"));
    case KeyringAnswer::locked:
      return Problem("the keyring is locked", Remedy("unlock it"));
    case KeyringAnswer::no_item:
      return Problem("the keyring has no password for CoWork OS",
                     Remedy("run this as the user and on the machine that CoWork runs on"));
    default:
      return Problem("the keyring does not answer", Remedy("restart it"));
  }
}

auto &keyring_module() {
  try {
    return from_module<decltype(cowork_ask_keyring)>("keyring", "cowork_ask_keyring");
  } catch (const Error &error) {
    throw Error(error.problem().cause, Remedy("install libsystemd, and build cowork-host with it"));
  }
}

}  // namespace

std::string keychain_password() {
  if (const auto root = system::mac_root()) return mac_keychain_password(*root);
  static std::mutex mutex;
  static Problem last_failure;
  static Clock::time_point next_try;
  const std::scoped_lock lock(mutex);
  // Several rows are sealed, and a silent bus must not make each of them wait.
  if (Clock::now() < next_try) throw Error(last_failure);

  const auto start = Clock::now();
  std::string password;
  const KeyringAnswer answer = keyring_module()("CoWork OS", start + 1500ms, password);
  if (answer == KeyringAnswer::found) return password;
  last_failure = Problem(problem_with(answer), MayPass());
  next_try = Clock::now() + 500ms + 4 * (Clock::now() - start);
  throw Error(last_failure);
}

}  // namespace cowork::cowork_os
