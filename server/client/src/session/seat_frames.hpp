#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "input/seat_actions.hpp"
#include "transport/connection.hpp"
#include "wire/messages.hpp"

namespace reprise {

struct SealedFrame {
  std::uint32_t sequence = 0;
  Tick tick = 0;
  Instant sealed_at{};
  boost::container::small_vector<InputEvent, 4> events;
};

/// One seat's input, from when it is queued until a snapshot shows it applied.
class SeatFrames {
 public:
  /// Past this, the queue is cut down to what it leaves held.
  static constexpr std::size_t max_queued_events = 4096;
  static constexpr std::size_t max_frames = 512;

  /// The bindings must outlive this.
  explicit SeatFrames(const Bindings& bindings) : bindings_(&bindings) {}

  void queue(const InputEvent& event);
  /// Makes a frame of the queued events, or of as many as fit, behind `first` if there is one.
  const SealedFrame& seal(Tick tick, Instant now, const std::optional<InputEvent>& first = {});
  /// Forgets the frames up to this one. Gives the time at which the last of them was sealed.
  std::optional<Instant> retire(std::uint32_t sequence);

  /// Adds the frames after `sequence` to a message, or as many as make a seat's share of one.
  /// Gives the last that it added.
  std::uint32_t write(SeatId seat, std::uint32_t sequence, wire::Actions& message) const;

  /// The server has let go of everything: what is still held goes to the front of the queue.
  void hold_again();
  /// Starts on a new connection, where the server has the frames up to `received`. Later ones are
  /// queued again, unless the server has crashed and so may have applied them.
  void rejoin(std::uint32_t received, bool crashed);

  const std::deque<SealedFrame>& frames() const { return frames_; }
  const std::vector<InputEvent>& queued() const { return queued_; }
  /// Before the first of `frames`.
  const HeldInput& held() const { return held_; }
  std::uint32_t last_sequence() const { return last_sequence_; }
  bool full() const { return frames_.size() >= max_frames; }

 private:
  void hold(std::span<const InputEvent> events, HeldInput& held) const;
  HeldInput held_after_frames() const;

  const Bindings* bindings_;
  HeldInput held_;
  std::deque<SealedFrame> frames_;
  std::vector<InputEvent> queued_;
  std::uint32_t last_sequence_ = 0;
};

inline std::span<const InputEvent> events_of(const SealedFrame& frame) {
  return {frame.events.data(), frame.events.size()};
}

}  // namespace reprise
