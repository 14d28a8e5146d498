#pragma once

#include "device_input.hpp"
#include "link/client_core.hpp"
#include "options.hpp"
#include "own_link.hpp"
#include "source.hpp"

namespace reprise::c_api {

/// A client of a server, with what the C API keeps beside it.
class LiveClient final : public Source {
 public:
  explicit LiveClient(const Options& options);
  ~LiveClient() override;

  /// Gives the client's failure, if it has failed.
  reprise_code poll();
  void flush() { core_.flush(now()); }
  void answer();

  ClientCore& core() { return core_; }
  ClientSession& session() { return core_.session; }
  /// Each refuses a client of the other kind.
  OwnLink& own_link();
  void need_sockets() const;
  void need_match() const;
  /// Refuses a player whose messages can no longer reach the match.
  void need_present(std::uint32_t player);

  /// Each refuses a player that this client lacks.
  DeviceInput& input(std::uint32_t player);
  std::optional<reprise_seat> seat(std::uint32_t player);

  reprise_action action(std::uint32_t index) const;
  void use_confirmed(bool confirmed);
  const Replica& replica() const override {
    return reads_confirmed_ ? core_.session.replica() : drawn();
  }
  const Replica& drawn() const override { return core_.session.predicted(); }
  reprise_info info() override;

 private:
  std::span<const Pose> make_poses() override { return core_.session.scene(); }
  Instant now() const;
  void note_welcome();

  std::optional<OwnLink> own_link_;
  ClientCore core_;
  std::vector<DeviceInput> inputs_;
  std::uint32_t joins_ = 0;
  bool reads_confirmed_ = false;
  std::vector<std::string> claims_;
  std::vector<std::string> controls_;  ///< of each action
};

}  // namespace reprise::c_api
