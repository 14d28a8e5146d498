// Prints how many ticks a second the engine alone plays of these replays' input, one match after
// another: no hashing, no observing and no reading, but the making of each match.

#include <chrono>
#include <iostream>

#include "playback/recorded_setup.hpp"
#include "reprise/games.hpp"

int main(int argc, char** argv) try {
  using namespace reprise;
  const std::vector<Game> games{games::arena(), games::paddles()};
  std::chrono::duration<double> spent{};
  double ticks = 0;
  for (const char* path : std::span(argv, static_cast<std::size_t>(argc)).subspan(1)) {
    ReplayReader reader(Source::file(path));
    const Simulation first = simulation_for(reader.header(), games);
    std::vector<TickRecord> records;
    while (reader.next()) {
      records.push_back(reader.record());
    }
    const auto began = std::chrono::steady_clock::now();
    Simulation match(first.game(), first.setup());
    for (const TickRecord& record : records) {
      match.step(record);
    }
    spent += std::chrono::steady_clock::now() - began;
    ticks += static_cast<double>(records.size());
  }
  std::cout << ticks / spent.count() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
