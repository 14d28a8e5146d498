#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reprise/gameplay/components.hpp"
#include "reprise/state/image.hpp"
#include "reprise/state/table.hpp"

namespace reprise {

class StateLayout;

/// A player as a client sees it.
struct PlayerView {
  ControllerId controller;
  std::optional<SeatId> seat;  ///< none for an AI player
  PlayerState state;
  bool away = false;
  ActorId pawn;
  std::optional<Transform> transform;  ///< none if it has no pawn, or this client is not sent it
  ControlRotation aim;                 ///< for another seat's player, the way that its pawn faces
};

/// The part of a match's state that one client has been sent, as it stood after one tick.
///
/// Rows have their full packed layout, with zeros in the fields that the client is not sent.
/// Use it from one thread at a time, even to read.
class Replica {
 public:
  /// Describes nothing and holds nothing.
  Replica();
  /// Holds nothing yet. Rejects a description that no game could have made.
  explicit Replica(Description description);

  Tick tick() const { return tick_; }
  const Description& description() const;

  // By type. These reject a `T` that is not laid out as the server's component of that name.

  /// Nothing if the entity lacks the component, or this client is not sent it.
  template <class T>
  std::optional<T> find(EntityId entity) const {
    const std::optional<std::size_t> index = table_of(detail::row_type<T>);
    const std::byte* packed = index ? row(*index, entity) : nullptr;
    return packed != nullptr ? std::optional(unpacked<T>(packed)) : std::nullopt;
  }
  /// `MatchState`, or the mode's or the game instance's state.
  template <class T>
  std::optional<T> state() const {
    return find<T>({});
  }
  /// Calls `visit(EntityId, const T&)` for each entity that has the component, in spawn order.
  template <class T, class Visit>
  void each(Visit visit) const {
    if (const std::optional<std::size_t> index = table_of(detail::row_type<T>)) {
      const detail::TableView rows = table(*index);
      for (std::size_t i = 0; i < rows.keys.size(); ++i) {
        visit(EntityId{rows.keys[i]}, unpacked<T>(rows.rows.data() + (i * detail::Codec<T>::size)));
      }
    }
  }

  /// In order of addition.
  std::vector<PlayerView> players() const;
  /// The seat's first player.
  std::optional<PlayerView> player(SeatId seat) const;

  // By name, for code that does not have the game's types.

  /// A leaf's raw integer, as in `value(pawn, "Health", "points")`.
  std::optional<std::int64_t> value(EntityId entity, std::string_view component,
                                    std::string_view path) const;
  /// A leaf as people read it: metres, degrees, an enumerator, a declared name, text.
  std::optional<std::string> text(EntityId entity, std::string_view component,
                                  std::string_view path) const;
  /// What a declared name stands for, such as an `Entity`'s type. Empty if it is unknown.
  std::string_view name_of(Name name) const;

  /// Every row, packed as `description` says. Keys rise.
  const StateImage& image() const { return image_; }

 private:
  friend class ReplicaTables;
  friend class ReplicaWriter;
  struct KnownType {
    const detail::RowType* type = nullptr;
    std::optional<std::size_t> table;
  };

  template <class T>
  static T unpacked(const std::byte* packed) {
    T component{};
    detail::Codec<T>::unpack(component, packed);
    return component;
  }
  detail::TableView table(std::size_t index) const;
  const std::byte* row(std::size_t index, EntityId entity) const;
  std::optional<std::size_t> table_of(const detail::RowType& type) const;
  PlayerView view_of(ControllerId controller, const PlayerState& state) const;

  std::shared_ptr<const StateLayout> layout_;
  StateImage image_;
  Tick tick_ = 0;
  mutable std::vector<KnownType> known_types_;
};

}  // namespace reprise
