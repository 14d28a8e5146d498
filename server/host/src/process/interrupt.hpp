#pragma once

#include <stdexcept>

namespace reprise {

/// From now on, the first SIGINT or SIGTERM only sets `interrupted`, so that a command can close
/// its files and end its children. A second one ends the process.
void catch_interrupts();
bool interrupted();

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

inline void throw_if_interrupted() {
  if (interrupted()) {
    throw Interrupted();
  }
}

}  // namespace reprise
