#include "hosting/chat.hpp"

#include <algorithm>

#include "world/inspection.hpp"

namespace reprise::hosting {
namespace {

constexpr int chat_burst = 5;

/// Why the seat may not speak now. Empty if it may, and then the line is counted.
std::string spend_chat_allowance(Seat& speaker, std::size_t per_minute, Instant now) {
  if (per_minute == 0) {
    return "this server has chat turned off";
  }
  const Instant cost = Instant(std::chrono::minutes(1)) / static_cast<Instant::rep>(per_minute);
  const Instant paid_until = std::max(speaker.chat_paid_until, now) + cost;
  if (paid_until - now > chat_burst * cost) {
    return "a player may say " + std::to_string(per_minute) + " lines a minute, " +
           std::to_string(chat_burst) + " of them at once";
  }
  speaker.chat_paid_until = paid_until;
  return {};
}

std::vector<SeatId> team_with(const Simulation& simulation, SeatId speaker) {
  std::vector<SeatId> seats{speaker};
  const std::optional<int> team = inspection::team_of(simulation, speaker);
  for (int seat = 0; team && seat < simulation.seat_count(); ++seat) {
    if (inspection::team_of(simulation, static_cast<SeatId>(seat)) == team) {
      seats.push_back(static_cast<SeatId>(seat));
    }
  }
  return seats;
}

}  // namespace

Speech::Speech(const MatchParts& match, Seat& speaker, wire::Chat chat)
    : said{speaker.id(),
           speaker.name(),
           std::move(chat.text),
           chat.team,
           match.simulation.ticks(),
           spend_chat_allowance(speaker, match.context.config.limits.chat_per_minute,
                                match.context.now())} {
  if (!said.refusal.empty()) {
    hearers = {speaker.id()};
    return;
  }
  match.context.metrics.chat_lines.add();
  if (said.team) {
    hearers = team_with(match.simulation, speaker.id());
  }
}

bool Speech::reaches(std::span<const SeatId> held) const {
  return hearers.empty() || is_among(held, hearers);
}

}  // namespace reprise::hosting
