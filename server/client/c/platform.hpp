#pragma once

// What the C API needs of a platform. native_platform.cpp and ../wasm/platform.cpp each define it.

#include "link/client_core.hpp"

namespace reprise::c_api {

/// Keeps other threads from the table of handles.
struct HandlesLock {
  void lock();
  void unlock();
};

/// Refuses where there are no sockets, so that the two below are never called there.
ClientLink::Dial system_dial(const ClientOptions& options);
Instant system_time();
void system_wait(const ClientCore& client, std::chrono::microseconds limit);

}  // namespace reprise::c_api
