#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wire/messages.hpp"

namespace reprise::hosting {

/// What never changes about a match.
struct MatchLabel {
  std::string name;
  std::string id;
  std::string game;
  int tick_rate = 60;
  int seat_count = 0;
  int capacity = 0;           ///< how many of the seats may be taken
  bool by_name_only = false;  ///< a player named it, so nobody is sent there unasked
  std::size_t thread = 0;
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

  explicit Listing(MatchLabel given)
      : label(std::move(given)), places_(static_cast<std::size_t>(label.seat_count)) {}

  /// Gives every request a seat of its own, or changes nothing and says why not.
  std::optional<std::string> reserve(std::span<wire::SeatRequest> requests);
  void show(const Player& player);
  /// The player has gone. After a forfeit, or in step mode, its seat is not `freed`.
  void remove(SeatId seat, bool freed);

  bool add_spectator(std::size_t limit);
  void remove_spectator();

  Attendance attendance() const;

  const MatchLabel label;
  std::atomic<Tick> tick = 0;
  std::atomic<bool> paused = false;

 private:
  struct Place {
    bool taken = false;
    std::optional<Player> player;
  };

  int free_seats() const;

  mutable std::mutex mutex_;
  std::vector<Place> places_;
  std::size_t spectators_ = 0;
};

}  // namespace reprise::hosting
