#pragma once

#include <memory>
#include <optional>

#include "input/seat_actions.hpp"
#include "reprise/game.hpp"
#include "reprise/simulation.hpp"
#include "state/row_adapter.hpp"

namespace reprise {

/// Makes a match of the part of the state that a client is sent, so that the engine itself predicts
/// that client's pawns. Of the game it keeps the bindings, the intent sources and the pawns' steps,
/// of which the character mover is one. Nothing else runs, and only platforms move.
class PartialMatch {
 public:
  struct OwnSeat {
    SeatId seat = 0;
    HeldInput held;
  };

  /// `sent` describes the server's state, and must outlive this. Rejects a game that holds one of
  /// its fields as another type.
  PartialMatch(const Game& game, MatchSetup setup, const Description& sent,
               std::span<const std::shared_ptr<const detail::Map>> maps = {});

  /// Takes the state after so many ticks. False if these seats have no pawn that can be predicted.
  /// Rejects a state that no match could reach.
  bool load(const StateImage& sent, Tick ticks, std::span<const OwnSeat> seats);
  /// `load` may replace it.
  Simulation& simulation() { return *simulation_; }
  const Simulation& simulation() const { return *simulation_; }

 private:
  /// One of the server's tables, and its twin here.
  struct Link {
    std::size_t sent = 0;
    std::size_t own = 0;
    std::size_t sent_size = 0;
    RowAdapter adapter;
    std::vector<std::byte> default_row;
  };

  void start(const std::string& level, std::size_t room);
  void link_tables();
  template <class T>
  std::size_t index_of() const;
  template <class T>
  void put(std::uint32_t key, const T& row);
  template <class T>
  std::optional<T> read(const StateImage& sent, std::uint32_t key) const;
  std::span<const std::uint32_t> sent_keys(const StateImage& sent, std::size_t own) const;

  Name class_for(Name sent, bool actor) const;
  bool can_predict(const StateImage& sent, ControllerId controller, ActorId pawn) const;
  bool put_entities(const StateImage& sent, std::span<const OwnSeat> seats);
  void put_on_roster(ControllerId player, SeatId seat, std::uint32_t index);
  void copy_rows(const StateImage& sent, const Link& link);

  const Description& sent_;
  MatchSetup setup_;
  std::unique_ptr<Game> game_;
  std::vector<detail::LevelEntry> map_levels_;  ///< never opened: they bring the maps
  bool has_stock_steering_;
  std::string level_;
  std::size_t room_ = 0;
  std::unique_ptr<Simulation> simulation_;
  std::vector<Link> links_;
  StateImage blank_;
  StateImage image_;
};

}  // namespace reprise
