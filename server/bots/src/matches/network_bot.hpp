#pragma once

#include <optional>

#include "brains/bot.hpp"
#include "reprise/client.hpp"

namespace reprise {

/// A brain behind a client, in real time or in step mode as the server says. It never blocks.
class NetworkBot {
 public:
  /// `options` asks for one seat. `variety` tells the bots of one process apart in real time.
  NetworkBot(ClientOptions options, BrainChoice brain, const BotOptions& bot_options,
             std::uint64_t seed, std::uint64_t variety);
  NetworkBot(const NetworkBot&) = delete;
  NetworkBot& operator=(const NetworkBot&) = delete;

  /// Polls the client and the brain. Throws InputError if the brain cannot play the server's game.
  void poll();
  /// Whether a step-mode match is waiting for the brain.
  bool holds_up_match() const { return bot_ && bot_->thinking() && client_.match().step_mode; }
  /// Passes the brain's answer on if it comes by then.
  void collect(Bot::Moment until);
  /// Gives up the seat, and tells the brain how the match ended or stands.
  void finish();

  bool joined() const { return bot_.has_value(); }
  Client& client() { return client_; }
  /// Null unless the brain has forfeited.
  const Forfeit* forfeit() const { return bot_ && bot_->forfeit() ? &*bot_->forfeit() : nullptr; }
  /// The server's result, or else the standings in the last snapshot.
  MatchResult result() const;

 private:
  ClientOptions driven(ClientOptions options);
  void take_seat();
  void gather_events();
  void ask(Tick tick);
  void before_frame(Tick tick);
  void give_up_seat_if_out();

  BrainChoice brain_;
  BotOptions bot_options_;
  std::uint64_t seed_;
  std::uint64_t variety_;
  std::optional<Bot> bot_;
  Client client_;
  std::optional<Tick> asked_for_;
  std::uint64_t snapshots_shown_ = 0;
  std::vector<Observation::Event> events_;  ///< since the brain was last asked
  std::size_t gathered_ = 0;                ///< of those that this poll has brought
  bool seat_given_up_ = false;
};

}  // namespace reprise
