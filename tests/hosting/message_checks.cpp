#include "message_checks.hpp"

#include <algorithm>

#include "fault_simulation.hpp"
#include "playback/player.hpp"
#include "world/inspection.hpp"

namespace reprise::test {

void check_commands(const SimulatedPlayer& player, std::span<const TickRecord> records,
                    bool some_may_be_lost, const std::string& who) {
  int last = 0;
  for (const TickRecord& record : records) {
    for (const SeatChange& change : record.changes) {
      if (change.is_command() && change.seat == player.session.match().seats.at(0)) {
        const int number = std::stoi(change.text.substr(change.text.rfind('=') + 1));
        expect(number > last, who + "had a command applied twice");
        expect(some_may_be_lost || number == last + 1, who + "lost a command");
        last = number;
      }
    }
  }
  expect(last >= player.commands_in_time, who + "lost its last commands");
}

SentEvents::SentEvents(const Source& replay, std::span<const Game> games) {
  ReplayPlayer rerun(replay, games);
  const Simulation& simulation = rerun.simulation();
  const StateLayout layout(simulation.description());
  while (rerun.step()) {
    for (const SentEvent& sent : inspection::sent_events(simulation)) {
      Bytes packed(sent.event.packed.size());
      std::ranges::transform(sent.event.packed, layout.events[sent.event.type].everyone_mask,
                             packed.begin(), std::bit_and());
      sent_.push_back({simulation.ticks() - 1,
                       sent.droppable,
                       {sent.seats.begin(), sent.seats.end()},
                       layout.description.events[sent.event.type].name,
                       std::move(packed)});
    }
  }
}

std::size_t SentEvents::check(const SimulatedPlayer& player, Tick joined,
                              const std::string& who) const {
  const SeatId seat = player.session.match().seats.at(0);
  auto heard = player.events.begin();
  std::size_t reliable = 0;
  for (const Sent& sent : sent_) {
    if (sent.tick < joined || (!sent.seats.empty() && std::ranges::count(sent.seats, seat) == 0)) {
      continue;
    }
    if (heard == player.events.end() && !player.session.result()) {
      break;  // The server died as the match ended.
    }
    const bool came = heard != player.events.end() && heard->tick() == sent.tick &&
                      heard->name() == sent.name &&
                      std::ranges::equal(heard->packed(), sent.packed);
    expect(came || sent.droppable, who + "lost an event, or had one twice or out of order");
    heard += came ? 1 : 0;
    reliable += sent.droppable ? 0 : 1;
  }
  expect(heard == player.events.end(), who + "had an event that was not for it");
  return reliable;
}

}  // namespace reprise::test
