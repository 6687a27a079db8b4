#pragma once

#include "card/contribution.hpp"

namespace cowork {

/// From now on SIGINT, SIGTERM and SIGHUP ask for an orderly stop, and force one after two seconds.
void catch_stop_signals();

/// The signal that asked for a stop, or 0.
int stop_signal();
void wait_for_stop_signal();

/// Options under which a plugin call ends early at a stop signal.
CallOptions until_stopped();

/// After a stop signal, ends the process as that signal would have, so that no half result is printed.
void end_if_stopped();

}  // namespace cowork
