#pragma once

#include <mutex>
#include <optional>

#include "chunks/chunks.hpp"
#include "http/http_client.hpp"
#include "process/inheritance.hpp"
#include "service/repeating.hpp"

namespace reprise {

namespace hosting {
class Host;
}

/// Keeps a host and its Agones sidecar in step. One thread watches the GameServer, and starts what
/// an allocation asks for. Another reports the host's state and health. docs/agones.md has the
/// rules.
class Agones {
 public:
  /// On loopback, at AGONES_SDK_HTTP_PORT. Throws InputError.
  static Address sidecar_address();

  Agones(const Address& sidecar, hosting::Host& host, const Inheritance& inherited);
  /// Reports shutdown, unless the host is suspended.
  ~Agones();

  void start();

 private:
  /// What is needed of the resource.
  struct GameServer {
    std::string state;
    Metadata annotations;

    /// Throws InputError.
    static GameServer read(std::string_view json, bool is_watched);
  };

  void watch(const std::stop_token& stop);
  void follow(std::string_view json, bool is_watched);
  void take_allocation(const Metadata& annotations);
  void start_match(const std::string& request, const std::string& allocation);

  void report();
  void report_state();
  void drain_if_unwanted();
  bool post_once(const std::string& path);
  bool post(const std::string& path);

  hosting::Host& host_;

  // The watching thread's:
  HttpClient watch_client_;
  std::string allocation_;  ///< that was last taken
  std::string requested_;   ///< the mark of the last request in one

  // The reporting thread's:
  HttpClient report_client_;
  bool ready_;
  bool allocated_itself_;
  bool failing_ = false;
  Instant health_due_{};
  Instant last_busy_{};

  std::mutex mutex_;
  std::optional<GameServer> seen_;  ///< none until the sidecar has answered
  std::optional<Instant> allocated_at_;

  std::optional<Repeating> watcher_;
  std::optional<Repeating> reporter_;
};

}  // namespace reprise
