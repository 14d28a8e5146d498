#pragma once

#include <list>

#include "hosting/rig.hpp"
#include "link/link.hpp"
#include "reprise/world.hpp"
#include "sockets/listener.hpp"

namespace reprise::test {

/// A real host and real clients on a fake clock, over streams or datagrams.
class Lan {
 public:
  static constexpr Instant step = 4ms;

  struct Guest {
    Guest(const ClientOptions& options, Instant now, ClientLink::Dial dial)
        : session(options, now), link(options, std::move(dial)) {}

    ClientSession* operator->() { return &session; }
    ActorId pawn();
    /// Throws unless it is in the scene.
    Pose pose_of(ActorId actor);

    ClientSession session;
    ClientLink link;
    std::shared_ptr<Pipe> pipe;
    std::vector<Client::Event> events;
    bool stalled = false;
  };

  explicit Lan(Game played, HostConfig config = {});
  Lan(const Lan&) = delete;
  Lan& operator=(const Lan&) = delete;
  ~Lan() { rig.crash(); }

  Guest& join(const ClientOptions& options);
  /// Calls `frame` after each poll.
  void run(Instant time, const std::function<void()>& frame = {});
  /// Kills the server, and starts another that resumes its match.
  void restart();
  /// Options for one player who has the server's game.
  ClientOptions by_snapshots(std::chrono::milliseconds round_trip = {}) const;
  ClientOptions by_rollback(std::chrono::milliseconds round_trip = {}) const;
  Source replay() { return Source::memory(rig.disk.only_file()); }

  const Game game;
  Rig rig;

 private:
  std::shared_ptr<Pipe> connect(bool udp);
  void carry_datagrams();

  std::optional<udp::Listener> listener_;
  std::vector<std::shared_ptr<Pipe>> ports_;
  std::list<Guest> guests_;
};

/// A fixed seed, and these settings.
HostConfig match_with(std::vector<SettingValue> settings = {}, std::uint64_t seed = 1);

}  // namespace reprise::test
