#pragma once

#include <span>
#include <vector>

#include "reprise/input/record.hpp"

namespace reprise::hosting {

/// One seat's jitter buffer: its frames and changes, in the order that they came, until their tick.
class InputQueue {
 public:
  static constexpr std::size_t max_entries = 4096;
  static constexpr std::size_t max_events = 8192;
  static constexpr std::size_t max_text_bytes = std::size_t{1} << 20U;
  // What is over these waits for a later tick, which bounds what a seat can add to a replay.
  static constexpr std::size_t max_events_per_tick = 256;
  static constexpr std::size_t text_bytes_per_tick = 1024;
  static constexpr std::size_t most_text_bytes_saved = 16 * text_bytes_per_tick;

  /// What one tick took from the queue.
  struct Taken {
    bool frame = false;
    bool exit = false;  ///< a leave or a forfeit
  };

  bool has_room(std::size_t events, std::size_t text_bytes) const {
    return entries_.size() < max_entries && events_.size() + events <= max_events &&
           text_bytes_ + text_bytes <= max_text_bytes;
  }
  /// A `sequence` of 0 marks events that the server itself made.
  void push_frame(std::uint32_t sequence, Tick due, std::span<const InputEvent> events);
  void push_change(SeatChange change);
  /// False unless the last entry is a leave.
  bool withdraw_leave();

  /// Adds all that is due on this tick to its record.
  Taken take_due(SeatId seat, Tick tick, TickRecord& record);
  /// For step mode: whether there is a frame or an exit.
  bool has_answer() const;
  /// For step mode: adds all up to and with the first frame or exit.
  Taken take_answer(SeatId seat, TickRecord& record);

  /// The sequence number of the last frame taken.
  std::uint32_t applied() const { return applied_; }
  std::uint32_t waiting_commands() const { return commands_; }

 private:
  struct Entry {
    std::uint32_t sequence = 0;
    Tick due = 0;
    std::uint16_t event_count = 0;
    std::uint16_t text_bytes = 0;
    bool change = false;  ///< it stands for the next of `changes_`
    bool exit = false;
  };

  Taken take(std::size_t count, SeatId seat, TickRecord& record);

  std::vector<Entry> entries_;
  std::vector<InputEvent> events_;
  std::vector<SeatChange> changes_;
  std::uint32_t applied_ = 0;
  std::uint32_t commands_ = 0;
  std::size_t text_bytes_ = 0;
  std::size_t text_credit_ = most_text_bytes_saved;
};

}  // namespace reprise::hosting
