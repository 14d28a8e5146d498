#pragma once

#include <stdexcept>

namespace reprise {

/// From now on, the first SIGINT or SIGTERM only sets `interrupted`, so that a command can close
/// its files and end its children. A second one ends the process.
void catch_interrupts();
bool interrupted();

/// As `catch_interrupts`, and SIGUSR1 sets what `take_suspend_request` gives. Under a supervisor
/// a signal may come twice, from it and from the terminal, so a second one is best not fatal.
void catch_server_signals(bool second_is_fatal);
bool take_suspend_request();

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

inline void throw_if_interrupted() {
  if (interrupted()) {
    throw Interrupted();
  }
}

}  // namespace reprise
