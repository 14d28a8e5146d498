#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "reprise/gameplay/components.hpp"
#include "reprise/setup.hpp"
#include "reprise/state/image.hpp"
#include "reprise/state/table.hpp"

namespace reprise {

class RowAdapter;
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

  /// The last tick that it shows.
  Tick tick() const { return tick_; }
  const Description& description() const;

  // By type. Fields are matched by name or former name, so either end may have more: one that the
  // server lacks keeps its default. These reject a `T` with a field of another type, or with none
  // in common.

  /// Nothing if the entity lacks the component, or this client is not sent it.
  template <class T>
  std::optional<T> find(EntityId entity) const {
    const Reading reading = reading_of(detail::row_type<T>);
    const std::byte* packed = reading.table ? row(*reading.table, entity) : nullptr;
    return packed != nullptr ? std::optional(unpacked<T>(reading, packed)) : std::nullopt;
  }
  /// `MatchState`, or the mode's or the game instance's state.
  template <class T>
  std::optional<T> state() const {
    return find<T>({});
  }
  /// Calls `visit(EntityId, const First&, const Rest&...)` for each entity that has all these
  /// components, in spawn order. With `ActorId` or `ControllerId`, visits only that kind.
  template <class First, class... Rest, class Visit>
  void each(Visit visit) const {
    const Reading reading = reading_of(detail::row_type<First>);
    const detail::TableView rows = reading.table ? table(*reading.table) : detail::TableView{};
    for (std::size_t i = 0; i < rows.keys.size(); ++i) {
      const EntityId entity{rows.keys[i]};
      [&](const std::optional<Rest>&... rest) {
        if ((rest && ...)) {
          visit_as(visit, entity,
                   unpacked<First>(reading, rows.rows.data() + (i * reading.row_size)), *rest...);
        }
      }(find<Rest>(entity)...);
    }
  }

  /// In order of addition.
  std::vector<PlayerView> players() const;
  /// The seat's first player.
  std::optional<PlayerView> player(SeatId seat) const;

  /// That of the level that is open, or null. See <reprise/map.hpp>.
  const detail::Map* map() const;
  /// The actor that stands for it.
  ActorId map_actor() const;
  /// As `reprise::cast`, against an actor at a place: its shape, or the map. None if it is on none
  /// of `channels`. With no `roll`, it has the replica's.
  std::optional<RayHit> cast(const Ray& ray, Fixed radius, ActorId actor, const Transform& place,
                             Channels channels = channel::solid,
                             std::optional<Angle> roll = {}) const;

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
  /// How to read one of this client's types.
  struct Reading {
    const detail::RowType* type = nullptr;
    std::optional<std::size_t> table;
    std::size_t row_size = 0;
    const RowAdapter* adapter = nullptr;  ///< null if the server packs it alike
  };

  template <class T>
  static T unpacked(const Reading& reading, const std::byte* packed) {
    T component{};
    if (reading.adapter == nullptr) {
      detail::Codec<T>::unpack(component, packed);
    } else {
      std::array<std::byte, detail::Codec<T>::size> own{};
      detail::Codec<T>::pack(component, own.data());
      adapt(*reading.adapter, packed, own.data());
      detail::Codec<T>::unpack(component, own.data());
    }
    return component;
  }
  template <class Visit, class... T>
  void visit_as(Visit& visit, EntityId entity, const T&... components) const {
    if constexpr (std::is_invocable_v<Visit&, EntityId, const T&...>) {
      visit(entity, components...);
    } else {
      constexpr bool actors = std::is_invocable_v<Visit&, ActorId, const T&...>;
      if (find<Controller>(entity).has_value() != actors) {
        visit(std::conditional_t<actors, ActorId, ControllerId>{entity}, components...);
      }
    }
  }
  static void adapt(const RowAdapter& adapter, const std::byte* sent, std::byte* own);
  detail::TableView table(std::size_t index) const;
  const std::byte* row(std::size_t index, EntityId entity) const;
  Reading reading_of(const detail::RowType& type) const;
  PlayerView view_of(ControllerId controller, const PlayerState& state) const;

  std::shared_ptr<const StateLayout> layout_;
  std::shared_ptr<const std::vector<std::shared_ptr<const detail::Map>>> maps_;
  unsigned geometry_ = 0;  ///< a bit for each of the engine's optional components that it has
  StateImage image_;
  Tick tick_ = 0;
  mutable std::vector<Reading> readings_;
  mutable std::vector<std::shared_ptr<const RowAdapter>> adapters_;
};

}  // namespace reprise
