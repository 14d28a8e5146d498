// Snapshots and keyframes, and rebuilding what is derived from the state.

#include "world/engine.hpp"
#include "world/keyframe_check.hpp"

namespace reprise::detail {

void Engine::save(std::vector<std::byte>& bytes, std::size_t& size) const {
  size = sizeof layout_fingerprint;
  for (const Column& column : columns) {
    size += column.saved_size();
  }
  if (bytes.size() < size + Table::overrun_bytes) {
    bytes.resize(size + (size / 4) + Table::overrun_bytes);
  }
  std::memcpy(bytes.data(), &layout_fingerprint, sizeof layout_fingerprint);
  std::byte* out = bytes.data() + sizeof layout_fingerprint;
  for (const Column& column : columns) {
    out = column.save(out);
  }
}

void Engine::restore(std::span<const std::byte> bytes) {
  if (bytes.empty() ||
      std::memcmp(bytes.data(), &layout_fingerprint, sizeof layout_fingerprint) != 0) {
    fail("a snapshot restores only into a match of the same game and setup");
  }
  const std::byte* in = bytes.data() + sizeof layout_fingerprint;
  for (Column& column : columns) {
    in = column.restore(in);
  }
  events.clear();
  caches_stale = true;
}

void Engine::load(const StateImage& image) {
  if (image.tables.size() != columns.size()) {
    reject("a keyframe does not have this game's tables");
  }
  // A wrong keyframe must leave a state that can still be read.
  std::vector<std::byte> before;
  std::size_t size = 0;
  save(before, size);
  struct Undo {
    Engine& engine;
    std::span<const std::byte> state;
    ~Undo() {
      if (!state.empty()) {
        engine.restore(state);
      }
    }
  } undo{*this, before};

  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i].load(image.tables[i]);
  }
  check_keyframe(*this);
  undo.state = {};
  events.clear();
  caches_stale = true;
}

void Engine::rebuild_caches() {
  caches_stale = false;
  forget_world();
  any_timer_ended = true;

  for (Column& column : columns) {
    column.holds_actors = false;
    column.holds_controllers = false;
    for (std::uint32_t row = 0; column.scope == Scope::entity && row < column.size(); ++row) {
      (is_controller({column.key(row)}) ? column.holds_controllers : column.holds_actors) = true;
    }
  }
  for (std::uint32_t row = 0; row < entities.size(); ++row) {
    const EntityId entity{entities.key(row)};
    if (const ClassEntry& type = *find_class(entities[row].type); !type.actor) {
      track_controller(ControllerId{entity}, type);
    } else if (type.ticks) {
      tickers.push_back({ActorId{entity}, type.actor.get()});
    }
  }
  for (std::uint32_t row = 0; row < colliders.size(); ++row) {
    place(ActorId{{colliders.key(row)}});
  }
  for (std::uint32_t row = 0; row < player_states.size(); ++row) {
    player_indexes.take(player_states[row].index);
  }
  for (std::uint32_t seat = 0; seat < seat_actions.size(); ++seat) {
    const HeldControls* controls = held_controls.find(seat);
    seat_actions[seat].resolve(controls == nullptr ? HeldControls{} : *controls,
                               held_actions.find(seat));
  }
}

}  // namespace reprise::detail
