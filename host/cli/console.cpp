#include "cli/console.hpp"

#include <sys/ioctl.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <mutex>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_write.hpp"
#include "base/unicode.hpp"

namespace cowork::console {
namespace {

std::atomic<bool> warned;

void to_stderr(const std::string &text, bool is_progress = false) {
  static std::mutex mutex;
  static bool progress_shown = false;
  const std::scoped_lock lock(mutex);
  std::fputs(((std::exchange(progress_shown, is_progress) ? "\r\x1b[K" : "") + text).c_str(), stderr);
}

}  // namespace

void print_verbatim(std::string_view text) {
  to_stderr("");
  try {
    write_all(STDOUT_FILENO, text, "standard output");
  } catch (const Error &) {
    // The reader has seen enough, as `head` has: end quietly, as other tools do.
    if (errno == EPIPE) _exit(128 + SIGPIPE);
    throw;
  }
}

void print(std::string_view text) { print_verbatim(printable(text, "\n\t")); }
void print_json(const JsonView &value) { print_verbatim(pretty_json(value)); }

bool takes_colour() {
  return isatty(STDOUT_FILENO) != 0 && environment_variable("NO_COLOR").empty() &&
         environment_variable("TERM") != "dumb";
}

size_t columns() {
  constexpr size_t widest = 120;
  winsize window{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0) return widest;
  return std::clamp<size_t>(window.ws_col, 60, widest);
}

void say(std::string_view message) { to_stderr(concat("cowork-host: ", printable(message, "\n"), '\n')); }
void note(std::string_view message) { say(concat("note: ", message)); }

void warn(std::string_view message) {
  warned = true;
  say(concat("warning: ", message));
}

void report(const Report &report) { (report.level == Report::Level::note ? note : warn)(report.message.text()); }

void report(const std::vector<Report> &reports) {
  for (const Report &each : reports) report(each);
}

bool has_warned() { return warned; }

void progress(int64_t done, int64_t total, std::string_view label) {
  if (isatty(STDERR_FILENO) != 0) to_stderr(concat('[', done, '/', total, "] ", printable(clip(label, 60))), true);
}

}  // namespace cowork::console
