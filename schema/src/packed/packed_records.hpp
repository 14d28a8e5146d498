#pragma once

// A run of tick records, in three columns so that each compresses by its own statistics:
//
//   varint size of main | varint size of x | main | x | y
//
// `main` holds, for each tick, a varint of twice its events, plus one if it has changes; then any
// changes; then for each event a byte of its seat and verb, and its target. `x` and `y` hold the
// events' values. docs/replay-format.md has every byte.

#include <array>
#include <vector>

#include "codec/bytes.hpp"
#include "reprise/input/record.hpp"

namespace reprise {

inline constexpr std::size_t max_tick_events = std::size_t{1} << 20U;
inline constexpr std::size_t max_tick_changes = std::size_t{1} << 16U;

/// Each seat's last `look` and `aim`. A hand moves smoothly, so the next is stored as a difference.
class TurnHistory {
 public:
  void write(SeatId seat, const InputEvent& event, Bytes& yaws, Bytes& pitches) {
    Turn& before = last(seat, event.verb);
    ByteWriter(yaws).signed_varint(static_cast<std::int16_t>(event.x - before.yaw));
    ByteWriter(pitches).signed_varint(static_cast<std::int16_t>(event.y - before.pitch));
    before = {static_cast<std::int16_t>(event.x), static_cast<std::int16_t>(event.y)};
  }
  /// Into an event that has its verb.
  void read(SeatId seat, InputEvent& event, ByteReader& yaws, ByteReader& pitches) {
    const auto turned = [](std::int16_t angle, std::int64_t difference) {
      return static_cast<std::int16_t>(angle + static_cast<std::int16_t>(difference));
    };
    Turn& before = last(seat, event.verb);
    event.x = before.yaw = turned(before.yaw, yaws.signed_varint());
    event.y = before.pitch = turned(before.pitch, pitches.signed_varint());
  }
  void clear() { turns_.clear(); }

 private:
  struct Turn {
    std::int16_t yaw = 0;
    std::int16_t pitch = 0;
  };

  Turn& last(SeatId seat, InputEvent::Verb verb) {
    const std::size_t index = (std::size_t{seat} * 2) + (verb == InputEvent::Verb::aim ? 1 : 0);
    if (index >= turns_.size()) {
      turns_.resize(index + 1);
    }
    return turns_[index];
  }

  std::vector<Turn> turns_;
};

/// Throws ContractError for a record that no reader would take.
void check_recordable(const TickRecord& record);

class RecordPacker {
 public:
  struct Run {
    ByteView bytes;
    std::array<std::size_t, 2> breaks{};  ///< where the second and third columns start
  };

  /// The record must have passed `check_recordable`.
  void add(const TickRecord& record);
  std::size_t size() const { return main_.size() + x_.size() + y_.size(); }
  /// Gives the records so far, which last until the next call, and starts a new run.
  Run take();

 private:
  void add(const SeatEvent& entry, SeatId previous_seat);

  Bytes main_;
  Bytes x_;
  Bytes y_;
  Bytes joined_;
  TurnHistory history_;
};

/// Everything here throws DecodeError.
class RecordUnpacker {
 public:
  /// The bytes must last until it is closed.
  void open(ByteView run);
  void next(TickRecord& record);
  /// Checks that the run has nothing left.
  void close() const;

 private:
  void read_changes(std::vector<SeatChange>& changes);
  void read_event(SeatEvent& entry, SeatId previous_seat);

  ByteReader main_;
  ByteReader x_;
  ByteReader y_;
  TurnHistory history_;
};

}  // namespace reprise
