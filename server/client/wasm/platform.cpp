// WebAssembly has one thread, and its host has the sockets and the clock.

#include "platform.hpp"

#include <cstdlib>

#include "calls.hpp"

namespace reprise::c_api {
namespace {

[[noreturn]] void refuse_sockets() {
  refuse(REPRISE_ERROR_STATE, "WebAssembly has no sockets; use REPRISE_OWN_LINK");
}

}  // namespace

void HandlesLock::lock() {}
void HandlesLock::unlock() {}

ClientLink::Dial system_dial(const ClientOptions& /*options*/) { refuse_sockets(); }
Instant system_time() { refuse_sockets(); }
void system_wait(const ClientCore& /*client*/, std::chrono::microseconds /*limit*/) {
  refuse_sockets();
}

}  // namespace reprise::c_api

// The host's way to memory for its arguments. Null if there is none.
extern "C" REPRISE_API void* reprise_allocate(std::size_t size) { return std::malloc(size); }
extern "C" REPRISE_API void reprise_free(void* memory) { std::free(memory); }
