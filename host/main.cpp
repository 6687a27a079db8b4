#include <Poco/Exception.h>

#include <csignal>

#include "base/system.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/dispatch.hpp"

int main(int count, char **words) {
  // Both then come back as errors from write(), with a message and a clean-up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // If a parent ignores this one, children vanish without a status.
  std::signal(SIGCHLD, SIG_DFL);
  cowork::system::tune_heap(cowork::system::Lifetime::command);
  try {
    return cowork::dispatch({words + 1, words + count});
  } catch (const Poco::Exception &error) {
    cowork::console::say(error.displayText());
  } catch (const std::exception &error) {
    cowork::console::say(error.what());
  }
  return cowork::exit_cannot_run;
}
