#pragma once

#include <memory>
#include <optional>

#include "hosting/config.hpp"
#include "transport/connection.hpp"

namespace reprise::hosting {

struct Context;
class Players;

/// What a pace means for the clients of a match.
struct ClientTerms {
  Tick snapshot_interval = 1;
  Connection::Delivery snapshot_delivery = Connection::Delivery::latest;
  /// Otherwise players are sent all their state and events at once, whatever that costs.
  bool has_byte_budget = true;
  bool pause_drops_input = true;
  /// If set, each seat answers each snapshot with one frame, in this time.
  std::optional<std::chrono::milliseconds> answer_within;
  /// How far ahead a frame may name its tick. With 0, frames wait their turn whatever they name.
  Tick max_lead = 0;
  /// After so long with no message, a seat's controls are let go, and then it is dropped.
  std::optional<std::chrono::milliseconds> silence;
  std::optional<std::chrono::milliseconds> timeout;
  /// The line-up is set on tick 0. After that, to be lost is to forfeit, and no seat is freed.
  bool fixed_line_up = false;
};

/// When a match plays its ticks, and when its players are heard and shown.
class Pacing {
 public:
  /// By the clock, from the `first` tick on.
  static std::unique_ptr<Pacing> real_time(Context& context, int tick_rate, Tick first);
  /// As soon as all have answered.
  static std::unique_ptr<Pacing> in_steps(const StepMode& step);
  /// As fast as possible. Players join on the `first` tick, and have a turn on every Nth after.
  static std::unique_ptr<Pacing> flat_out(Tick first, Tick decide_every);

  explicit Pacing(const ClientTerms& given) : terms(given) {}
  virtual ~Pacing() = default;

  /// Whether this tick is due. If so, it must be played.
  virtual bool begin_tick(Tick tick, const Players& players) = 0;
  virtual bool takes_input(Tick tick) const = 0;
  /// Whether the players are to be shown this tick.
  virtual bool end_tick(Tick tick) = 0;
  /// Whether ticks may wait for the next that is shown, and then be played together. Sockets
  /// are then read and state is fetched from memory once for them all.
  virtual void set_gathering(bool /*gathers*/) {}
  /// When the next tick is to be played, if that is up to the clock.
  virtual Instant due() const { return Instant::max(); }
  /// Gives up the time that has passed, as after a pause.
  virtual void restart() {}

  const ClientTerms terms;
};

}  // namespace reprise::hosting
