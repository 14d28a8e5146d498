// bare_ticks AT_ONCE REPLAY...
// Prints how many ticks a second the engine alone plays of these replays' input, with so many
// matches taking turns. It counts the making of each match, but no hashing, observing or reading.

#include <chrono>
#include <deque>
#include <iostream>

#include "playback/recorded_setup.hpp"
#include "reprise/games.hpp"

namespace reprise {
namespace {

/// All the input in the order in which it is played, so that fetching it costs next to nothing.
struct Schedule {
  struct Start {
    const Game* game;
    MatchSetup setup;
    std::vector<SeatChange> joins;
  };
  struct Turn {
    std::uint32_t place = 0;
    std::uint16_t events = 0;
    bool starts = false;
  };

  std::deque<Start> starts;
  std::vector<Turn> turns;
  std::vector<SeatEvent> events;
};

Schedule schedule_of(std::span<char*> paths, std::size_t at_once, std::span<const Game> games) {
  Schedule schedule;
  std::vector<std::optional<ReplayReader>> readers(at_once);
  // It ends with the first empty place, since fewer matches would fit the processor's cache better.
  for (std::uint32_t place = 0;; place = (place + 1) % at_once) {
    std::optional<ReplayReader>& reader = readers[place];
    const bool starts = !reader || !reader->next();
    if (starts && paths.empty()) {
      return schedule;
    }
    if (starts) {
      reader.emplace(Source::file(paths.front())).next();
      paths = paths.subspan(1);
      const Simulation match = simulation_for(reader->header(), games);
      schedule.starts.push_back({&match.game(), match.setup(), reader->record().changes});
    }
    const std::vector<SeatEvent>& events = reader->record().events;
    schedule.turns.push_back({place, static_cast<std::uint16_t>(events.size()), starts});
    schedule.events.insert(schedule.events.end(), events.begin(), events.end());
  }
}

double ticks_a_second(const Schedule& schedule, std::size_t at_once) {
  std::vector<std::optional<Simulation>> matches(at_once);
  auto start = schedule.starts.begin();
  auto event = schedule.events.begin();
  TickRecord record;
  const auto began = std::chrono::steady_clock::now();
  for (const Schedule::Turn& turn : schedule.turns) {
    record.changes.clear();
    if (turn.starts) {
      matches[turn.place].emplace(*start->game, start->setup);
      record.changes = (start++)->joins;
    }
    record.events.assign(event, event + turn.events);
    event += turn.events;
    matches[turn.place]->step(record);
  }
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
  return static_cast<double>(schedule.turns.size()) / spent.count();
}

}  // namespace
}  // namespace reprise

int main(int argc, char** argv) try {
  using namespace reprise;
  const std::vector<Game> games{games::arena(), games::paddles()};
  const std::vector<std::string> words(argv, argv + argc);
  const std::size_t at_once = std::stoul(words.at(1));
  const Schedule schedule = schedule_of({argv + 2, argv + argc}, at_once, games);
  std::cout << ticks_a_second(schedule, at_once) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
