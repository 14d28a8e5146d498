#include "hosting/seat.hpp"

#include <algorithm>

#include "hosting/peer.hpp"

namespace reprise::hosting {

void Seat::take_frame(const wire::Frame& frame, std::span<const InputEvent> events,
                      const Moment& moment, Metrics& metrics) {
  if (frame.sequence <= received_) {
    metrics.duplicate_frames.add();
    return;
  }
  if (frame.sequence != received_ + 1 && !moment.lossless) {
    return;  // It comes again, behind the one that it overtook.
  }
  if (moment.discarding) {
    received_ = frame.sequence;
    lost_events_ |= !events.empty();
    return;
  }
  need_room(events.size());
  received_ = frame.sequence;
  metrics.frames.add();
  may_hold_ |= !events.empty();
  queue_.push_frame(frame.sequence, std::min(frame.tick, moment.tick + moment.max_lead), events);

  has_shared_tick_ |= frame.tick == 0 || std::exchange(last_frame_tick_, frame.tick) == frame.tick;
  timed_ = frame.tick != 0 && moment.max_lead != 0;
  if (timed_) {
    const auto lead = static_cast<std::int32_t>(
        std::clamp<std::int64_t>(std::int64_t{frame.tick} - moment.tick, INT16_MIN, INT16_MAX));
    lead_ = std::min(lead_.value_or(lead), lead);
    if (lead < 0) {
      ++late_frames_;
      metrics.late_frames.add();
    }
  }
}

void Seat::take_command(wire::Command command, Metrics& metrics) {
  if (command.sequence != 0 && command.sequence <= commands_) {
    return;
  }
  if (command.sequence > commands_ + 1) {
    throw Refusal(wire::Farewell::bad_message, "command " + std::to_string(command.sequence) +
                                                   " came before command " +
                                                   std::to_string(commands_ + 1));
  }
  need_room(0, command.text.size());
  ++commands_;
  metrics.commands.add();
  const auto verb = command.typed ? SeatChange::Verb::send : SeatChange::Verb::command;
  queue_.push_change({verb, id_, std::move(command.text)});
}

void Seat::need_room(std::size_t events, std::size_t text_bytes) const {
  if (!queue_.has_room(events, text_bytes)) {
    throw Refusal(wire::Farewell::flooding,
                  "seat " + std::to_string(id_) + " has more input waiting than the limit of " +
                      std::to_string(InputQueue::max_entries) + " frames, " +
                      std::to_string(InputQueue::max_events) + " events or " +
                      std::to_string(InputQueue::max_text_bytes) + " bytes of commands");
  }
}

bool Seat::release() {
  timed_ = false;
  if (may_hold_) {
    queue_.push_frame(0, 0, std::array{InputEvent::release()});
  }
  return std::exchange(may_hold_, false);
}

void Seat::go_away(Instant now, bool stand_in) {
  state_ = State::away;
  away_since_ = now;
  stood_in_ = stand_in;
  if (stand_in) {
    queue_.push_change({SeatChange::Verb::stand_in, id_, {}});
    release();
  }
}

void Seat::come_back() {
  state_ = State::present;
  if (std::exchange(stood_in_, false)) {
    queue_.push_change({SeatChange::Verb::take_back, id_, {}});
  }
}

void Seat::exit(std::string forfeit) {
  if (std::exchange(state_, State::leaving) != State::leaving) {
    timed_ = false;
    const auto verb = forfeit.empty() ? SeatChange::Verb::leave : SeatChange::Verb::forfeit;
    queue_.push_change({verb, id_, std::move(forfeit)});
  }
}

void Seat::withdraw_leave() {
  if (queue_.withdraw_leave()) {
    state_ = State::away;
    release();
  }
}

bool Seat::play(Tick tick, TickRecord& record, Metrics& metrics) {
  const InputQueue::Taken taken = queue_.take_due(id_, tick, record);
  if (timed_ && !taken.frame && queue_.applied() != 0) {
    metrics.missing_frames.add();
  }
  return taken.exit;
}

}  // namespace reprise::hosting
