#include "session/seat_commands.hpp"

#include <algorithm>
#include <utility>

namespace reprise {

void SeatCommands::queue(std::string text, bool typed) {
  if (waiting_.size() == max_waiting) {
    reject("at most " + std::to_string(max_waiting) + " commands can wait to be sent");
  }
  waiting_.push_back({.text = std::move(text), .typed = typed});
}

bool SeatCommands::has_due() const {
  constexpr std::size_t most_on_their_way = 256;
  constexpr std::size_t most_bytes_on_their_way = std::size_t{64} << 10U;
  return sent_ < std::min(waiting_.size(), most_on_their_way) &&
         sent_bytes_ < most_bytes_on_their_way;
}

wire::Command SeatCommands::take_due(SeatId seat) {
  wire::Command command = waiting_[sent_++];
  sent_bytes_ += command.text.size();
  command.seat = seat;
  if (numbered_) {
    command.sequence = confirmed_ + static_cast<std::uint32_t>(sent_);
  } else {
    forget_first();
  }
  return command;
}

void SeatCommands::confirm(std::uint32_t count) {
  // After a reconnect, a Receipt may cover some that have not been sent again yet.
  while (confirmed_ < count && !waiting_.empty()) {
    forget_first();
  }
}

void SeatCommands::rejoin(std::optional<std::uint32_t> server_has) {
  numbered_ = server_has.has_value();
  // It has fewer than it confirmed only if it crashed with its disk behind.
  // At the first join, any that it has are those of an earlier client at this seat.
  const std::uint32_t count = server_has.value_or(0);
  confirmed_ = std::exchange(has_joined_, true) ? std::min(confirmed_, count) : count;
  sent_ = 0;
  sent_bytes_ = 0;
}

void SeatCommands::forget_first() {
  if (sent_ != 0) {
    --sent_;
    sent_bytes_ -= waiting_.front().text.size();
  }
  ++confirmed_;
  waiting_.pop_front();
}

}  // namespace reprise
