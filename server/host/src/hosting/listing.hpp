#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hosting/config.hpp"
#include "wire/messages.hpp"

namespace reprise::hosting {

/// What never changes about a match.
struct MatchLabel {
  std::string name;
  std::string id;
  std::string game;
  int tick_rate = 60;
  int seat_count = 0;
  bool by_name_only = false;  ///< a player named it, so nobody is sent there unasked
  StepMode step;
  std::string starter;  ///< the address whose player started it, as `subscriber_of` gives it
  std::size_t thread = 0;

  /// How many of the seats may be taken.
  int capacity() const {
    return step.players != 0 ? std::min(step.players, seat_count) : seat_count;
  }
};

/// The side of a match that other threads see. Places are reserved here before a client is handed
/// over, so two that arrive together are never promised the same one.
class Listing {
 public:
  struct Player {
    SeatId seat = 0;
    std::string name;
    bool connected = false;
  };
  struct Attendance {
    std::vector<Player> players;
    int free_seats = 0;
    std::size_t spectators = 0;
  };

  /// Whether a seat can be given to a newcomer.
  enum class Vacancy : std::uint8_t {
    free,
    forfeited,  ///< only if it is asked for or none is free, since its player then leaves the
                ///< result
    none,
  };

  explicit Listing(MatchLabel given)
      : label(std::move(given)), places_(static_cast<std::size_t>(label.seat_count)) {}

  /// Gives every request a seat of its own, or changes nothing and says why not.
  std::optional<std::string> reserve(std::span<wire::SeatRequest> requests);
  void show(const Player& player);
  /// The player has gone.
  void remove(SeatId seat, Vacancy vacancy);
  bool free_if_forfeited(SeatId seat);

  bool add_spectator(std::size_t limit);
  void remove_spectator();

  Attendance attendance() const;

  const MatchLabel label;
  std::atomic<Tick> tick = 0;
  std::atomic<bool> paused = false;
  std::atomic<bool> fills_thread = false;  ///< it takes more than its share, and so must stay alone

 private:
  struct Place {
    Vacancy vacancy = Vacancy::free;
    std::optional<Player> player;
  };

  int free_seats() const;

  mutable std::mutex mutex_;
  std::vector<Place> places_;
  std::size_t spectators_ = 0;
};

}  // namespace reprise::hosting
