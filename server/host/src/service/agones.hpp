#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "transport/address.hpp"

namespace reprise {

namespace hosting {
class Host;
}

/// Tells an Agones sidecar how a host is doing: ready at once, allocated from its first match,
/// healthy while its threads run, and shut down when this is destroyed.
class Agones {
 public:
  /// On loopback, at AGONES_SDK_HTTP_PORT. Throws InputError.
  static Address sidecar_address();

  Agones(Address sidecar, const hosting::Host& host) : sidecar_(std::move(sidecar)), host_(host) {}
  ~Agones();

  void start();

 private:
  void report_until_stopped();
  void report_state();
  bool post(const std::string& path);

  Address sidecar_;
  const hosting::Host& host_;
  bool ready_ = false;
  bool allocated_ = false;
  bool failing_ = false;

  std::mutex mutex_;
  std::condition_variable stop_signal_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace reprise
