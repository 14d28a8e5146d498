#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <set>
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
  Booking booking{};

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
    std::string user{};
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

  /// What `reserve` came to.
  struct Reservation {
    std::optional<std::string> problem;
    bool returns = false;  ///< the first request is for the seat that its user is in already
  };

  static constexpr std::size_t max_bans = 10'000;

  /// Holds the first seats for the label's roster.
  explicit Listing(MatchLabel given);

  /// Gives every request a seat of its own, or changes nothing. The first is that of `user`, if
  /// that is not empty, and gets the user's place if it has one.
  Reservation reserve(std::span<wire::SeatRequest> requests, const std::string& user = {});
  /// Whether a user is in a seat, or one is held for it.
  bool has_place_for(const std::string& user) const;
  /// The seats that are held for the roster.
  std::vector<SeatId> held_seats() const;
  /// Keeps a user out, and holds its seat no longer. False if there are too many bans.
  bool ban(const std::string& user);
  bool is_banned(const std::string& user) const;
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
  std::atomic<bool> waiting = false;       ///< for its roster, before tick 0
  std::atomic<bool> fills_thread = false;  ///< it takes more than its share, and so must stay alone

 private:
  struct Place {
    Vacancy vacancy = Vacancy::free;
    std::optional<Player> player;
    std::string user;  ///< who is in it, is on the way to it, or has it held
    bool held = false;

    Vacancy for_others() const { return held ? Vacancy::none : vacancy; }
  };

  int free_seats() const;
  std::optional<SeatId> place_of(const std::string& user) const;
  std::optional<std::string> reserve_free(std::span<wire::SeatRequest> requests);

  mutable std::mutex mutex_;
  std::vector<Place> places_;
  std::set<std::string> banned_;
  std::size_t spectators_ = 0;
};

}  // namespace reprise::hosting
