// The figures of docs/udp.md. These cases run only when asked for by their tag.

#include <iomanip>
#include <iostream>

#include "network/scenarios.hpp"
#include "network/simulated_rig.hpp"
#include "network/socket_rig.hpp"
#include "support/catch.hpp"

namespace reprise::test {
namespace {

template <class Rig>
void report_figures(const std::string& name, LinkConditions link, std::uint64_t seeds) {
  constexpr std::chrono::seconds time{60};
  Delivered total;
  Shots with;
  Shots without;
  for (link.seed = 1; link.seed <= seeds; ++link.seed) {
    const Delivered run = play_alone<Rig>(link, time);
    CHECK(run.exactly_once_in_order);
    CHECK(run.on_time >= 0.99);
    CHECK((link.loss != 0 || run.stats.corrections == 0));
    total.presses += run.presses;
    total.frames += run.frames;
    total.on_time += run.on_time * static_cast<double>(run.frames);
    total.stats.predictions += run.stats.predictions;
    total.stats.corrections += run.stats.corrections;
    total.stats.bytes_up += run.stats.bytes_up;
    for (Shots* sum : {&with, &without}) {
      const Shots shots = duel<Rig>(link, sum == &with, time);
      sum->fired += shots.fired;
      sum->hit += shots.hit;
    }
  }
  CHECK(with.share() >= 0.95);
  CHECK(without.share() < 0.5);
  std::cout << std::fixed << std::setprecision(2) << name << ": " << total.presses
            << " key events; " << 100 * total.on_time / static_cast<double>(total.frames) << "% of "
            << total.frames << " frames on their tick; " << total.stats.corrections << " of "
            << total.stats.predictions << " predictions corrected; " << with.hit << " of "
            << with.fired << " shots hit, and " << without.hit << " of " << without.fired
            << " without compensation; " << total.stats.bytes_up / seeds / (time.count() + 2)
            << " B/s up" << '\n';
}

}  // namespace

TEST_CASE("Figures in simulation", "[.simulated-figures]") {
  report_figures<SimulatedRig>("clean", {100ms}, 20);
  report_figures<SimulatedRig>("bad", bad_link(0), 20);
}

TEST_CASE("Figures over real sockets", "[.socket-figures]") {
  report_figures<SocketRig>("clean", {100ms}, 1);
  report_figures<SocketRig>("bad", bad_link(0), 1);
}

}  // namespace reprise::test
