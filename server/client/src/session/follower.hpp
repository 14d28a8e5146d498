#pragma once

#include "prediction/forecast.hpp"
#include "session/inbox.hpp"
#include "session/outbox.hpp"
#include "session/own_input.hpp"

namespace reprise {

/// What outlives a client's links.
struct PlayContext {
  const ClientOptions& options;
  JoinedMatch& match;
  ClientStats& stats;
  Outbox& outbox;
  Inbox& inbox;
  Bytes& desync_report;
};

/// One of the two ways to follow a match: by snapshots, or by rollback.
class Follower {
 public:
  struct Moment {
    std::span<LocalPlayer* const> players;  ///< in order of seat
    std::optional<Tick> unsealed;           ///< the next frame's tick, if frames are being sent
    Tick skipped = 0;                       ///< by how many ticks the clock has just jumped
    Instant now{};
  };
  /// A simulation that is ahead of the server's, and its picture.
  struct Prediction {
    const Simulation& simulation;
    const SteadyScene& scene;
    bool whole = false;  ///< it has every actor, and not only the client's own pawns
  };

  virtual ~Follower() = default;

  /// False if it is no news.
  virtual bool hear(const wire::Snapshot& message) = 0;
  virtual void advance(const Moment& moment) = 0;
  /// Whether to tell the server that what was heard need not come again.
  virtual bool acknowledges() const { return true; }
  /// The server should play it on this tick.
  virtual void command_sent(const wire::Command& /*command*/, Tick /*tick*/) {}
  /// The match is over.
  virtual void finish(Instant /*now*/) {}
  /// Why it cannot go on, if it cannot.
  virtual std::string_view failure() const { return {}; }

  virtual bool has_state() const = 0;
  virtual const Replica& replica() const = 0;
  virtual const Replica& predicted() const { return replica(); }
  virtual const World* confirmed_world() const { return nullptr; }
  virtual std::optional<Prediction> prediction() const = 0;
  /// The records that have come and that `replica` does not show yet.
  virtual const std::deque<TickRecord>* waiting_records() const { return nullptr; }
  /// Changes whenever `predicted` has, and `replica` has not.
  virtual std::uint64_t guesses() const { return 0; }
};

}  // namespace reprise
