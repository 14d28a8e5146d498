#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "process/inheritance.hpp"
#include "transport/address.hpp"

namespace reprise {

namespace hosting {
class Host;
}

/// Tells an Agones sidecar how a host is doing: ready at once, allocated from its first match,
/// healthy while its threads run, and shut down when this is destroyed, unless it is suspended.
class Agones {
 public:
  /// On loopback, at AGONES_SDK_HTTP_PORT. Throws InputError.
  static Address sidecar_address();

  /// It goes on from what an earlier process has told the sidecar, since to say "ready" again would
  /// offer an allocated server to others.
  Agones(Address sidecar, const hosting::Host& host, const Inheritance& inherited);
  ~Agones();

  void start();

 private:
  void report_until_stopped();
  void report_state();
  bool post_once(const std::string& path);
  bool post(const std::string& path);

  Address sidecar_;
  const hosting::Host& host_;
  bool ready_;
  bool allocated_;
  bool failing_ = false;

  std::mutex mutex_;
  std::condition_variable stop_signal_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace reprise
