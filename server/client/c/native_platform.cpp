#include <mutex>

#include "native/system_socket.hpp"
#include "platform.hpp"

namespace reprise::c_api {
namespace {

std::mutex handles_mutex;

}  // namespace

void HandlesLock::lock() { handles_mutex.lock(); }
void HandlesLock::unlock() { handles_mutex.unlock(); }

ClientLink::Dial system_dial(const ClientOptions& options) { return dial_server(options); }

Instant system_time() { return steady_now(); }

void system_wait(const ClientCore& client, std::chrono::microseconds limit) {
  wait_for_clients(std::array{&client}, limit);
}

}  // namespace reprise::c_api
