#include "cli/stop_signal.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace cowork {
namespace {

std::atomic<int> received;

}  // namespace

void catch_stop_signals() {
  // A handler rather than sigwait(): Poco's threads unblock SIGINT by themselves.
  struct sigaction action{};
  action.sa_handler = [](int signal) {
    if (received.exchange(signal) == 0) alarm(2);
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    // nohup means it.
    if (signal != SIGHUP || before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

int stop_signal() { return received; }

void wait_for_stop_signal() {
  // A signal ends the sleep, unless another thread took it.
  while (received == 0) usleep(500'000);
}

CallOptions until_stopped() {
  catch_stop_signals();
  return {.cancelled = [] { return stop_signal() != 0; }};
}

void end_if_stopped() {
  if (received == 0) return;
  std::signal(received, SIG_DFL);
  std::raise(received);
}

}  // namespace cowork
