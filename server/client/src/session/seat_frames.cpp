#include "session/seat_frames.hpp"

#include <algorithm>

#include "input/seat_actions.hpp"

namespace reprise {
namespace {

/// A seat's share of one message. Four of them are within the wire's limits.
constexpr std::size_t frames_per_share =
    wire::max_frames_per_message / wire::max_seats_per_connection;
constexpr std::size_t events_per_share = 192;

/// Adds one turn to another, if both are turns and an event can hold the sum.
bool join_turns(InputEvent& first, const InputEvent& second) {
  const InputEvent sum{InputEvent::Verb::look, 0, Angle::from_steps(first.x + second.x).steps(),
                       first.y + second.y};
  if (!is_valid(sum)) {
    return false;
  }
  first = sum;
  return true;
}

/// The events that make a seat that holds nothing hold this, with no press.
std::vector<InputEvent> restated(const HeldInput& held) {
  const auto& [controls, actions] = held;
  std::vector<InputEvent> events;
  for (std::size_t index = 0; index < control_names().size(); ++index) {
    const auto control = static_cast<Control>(index);
    if (is_axis(control) && controls.axes[index] != 0) {
      events.push_back(InputEvent::repeat_axis(control, Fixed::from_raw(controls.axes[index])));
    } else if (((controls.buttons[index / 64] >> (index % 64)) & 1U) != 0) {
      events.push_back(InputEvent::repeat(control));
    }
  }
  for (const HeldActions::Entry& entry : actions.entries) {
    events.push_back(InputEvent::repeat_set(entry.action, Fixed::from_raw(entry.value)));
  }
  return events;
}

}  // namespace

void SeatFrames::queue(const InputEvent& event) {
  // A mouse would fill the queue while the link is down.
  if (queued_.size() >= wire::max_events_per_frame && event.verb == InputEvent::Verb::look &&
      queued_.back().verb == event.verb && join_turns(queued_.back(), event)) {
    return;
  }
  if (queued_.size() >= max_queued_events) {
    HeldInput held = held_after_frames();
    hold(queued_, held);
    queued_ = restated(held);
    queued_.insert(queued_.begin(), InputEvent::release());
  }
  queued_.push_back(event);
}

const SealedFrame& SeatFrames::seal(Tick tick, Instant now,
                                    const std::optional<InputEvent>& first) {
  SealedFrame& frame = frames_.emplace_back(SealedFrame{++last_sequence_, tick, now});
  if (first) {
    frame.events.push_back(*first);
  }
  const std::size_t count =
      std::min(queued_.size(), wire::max_events_per_frame - frame.events.size());
  const auto end = queued_.begin() + static_cast<std::ptrdiff_t>(count);
  std::copy(queued_.begin(), end, std::back_inserter(frame.events));
  queued_.erase(queued_.begin(), end);
  return frame;
}

std::optional<Instant> SeatFrames::retire(std::uint32_t sequence) {
  std::optional<Instant> sealed_at;
  for (; !frames_.empty() && frames_.front().sequence <= sequence; frames_.pop_front()) {
    hold(events_of(frames_.front()), held_);
    sealed_at = frames_.front().sealed_at;
  }
  return sealed_at;
}

std::uint32_t SeatFrames::write(SeatId seat, std::uint32_t sequence, wire::Actions& message) const {
  const std::size_t most_frames = message.frames.size() + frames_per_share;
  const std::size_t most_events = message.events.size() + events_per_share;
  for (const SealedFrame& frame : frames_) {
    if (frame.sequence <= sequence) {
      continue;
    }
    if (message.frames.size() == most_frames ||
        message.events.size() + frame.events.size() > most_events) {
      return frame.sequence - 1;
    }
    message.frames.push_back(
        {frame.sequence, frame.tick, seat, static_cast<std::uint16_t>(frame.events.size())});
    message.events.insert(message.events.end(), frame.events.begin(), frame.events.end());
  }
  return last_sequence_;
}

void SeatFrames::hold_again() {
  const std::vector<InputEvent> held = restated(held_after_frames());
  queued_.insert(queued_.begin(), held.begin(), held.end());
}

void SeatFrames::rejoin(std::uint32_t received, bool crashed) {
  retire(crashed ? last_sequence_ : received);
  std::vector<InputEvent> again = restated(held_);
  for (const SealedFrame& frame : frames_) {
    std::ranges::remove_copy_if(
        frame.events, std::back_inserter(again),
        [](const InputEvent& event) { return event.verb == InputEvent::Verb::rewind; });
  }
  queued_.insert(queued_.begin(), again.begin(), again.end());
  frames_.clear();
  held_ = {};
  last_sequence_ = received;
}

void SeatFrames::hold(std::span<const InputEvent> events, HeldInput& held) const {
  if (!events.empty()) {
    SeatActions actions(*bindings_);
    for (const InputEvent& event : events) {
      actions.apply(event, held.controls, &held.actions);
    }
  }
}

HeldInput SeatFrames::held_after_frames() const {
  HeldInput held = held_;
  for (const SealedFrame& frame : frames_) {
    hold(events_of(frame), held);
  }
  return held;
}

}  // namespace reprise
