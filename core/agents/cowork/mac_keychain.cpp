#include "mac_keychain.hpp"

#include <variant>

#include "base/subprocess.hpp"

namespace cowork::cowork_os {
namespace {

constexpr auto time_to_answer = 2min;
constexpr int no_such_item = 44;

std::variant<std::string, Problem> ask(const Path &root) {
  // The name comes from the app's, which differs when it is not packaged.
  for (const char *service : {"CoWork OS Safe Storage", "cowork-os Safe Storage"}) {
    Subprocess security({.program = root / "usr/bin/security",
                         .args = {"find-generic-password", "-w", "-s", service},
                         .environment = minimal_environment()});
    security.close_input();
    std::string line;
    const Deadline deadline = Clock::now() + time_to_answer;
    while (const auto piece = security.read(50ms)) {
      line += *piece;
      if (Clock::now() > deadline) break;
    }
    if (security.exit_code() == 0) return line.substr(0, line.find('\n'));
    if (security.exit_code() != no_such_item)
      return Problem("the keychain did not give CoWork's password", Remedy("run this again, and choose Allow"));
  }
  return Problem("the keychain has no password for CoWork OS",
                 Remedy("run this as the user and on the machine that CoWork runs on"));
}

}  // namespace

std::string mac_keychain_password(const Path &root) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) {
    throw Error("the keychain is asked only from a terminal", MayPass(),
                Remedy("run `cowork-host agent-card` in one, and again whenever CoWork's settings change"));
  }
  // In memory until the command ends, or each sealed row would open a dialog of its own.
  static const auto answer = ask(root);
  if (const auto *problem = std::get_if<Problem>(&answer)) throw Error(*problem);
  return std::get<std::string>(answer);
}

}  // namespace cowork::cowork_os
