// A game with no pawns and no movement, and its own brains. Each press of `bid` scores a point, and
// the command "double" doubles a score. "cartel" has the first two seats win together. A player's
// budget is sent to that player alone. An Offer scores the sum of its lots, and its sender is told.

#include <reprise/main.hpp>
#include <reprise/reprise.hpp>

namespace auction {

using namespace reprise;

struct Purse {
  std::int32_t budget = 70;
  std::int32_t reserve = 99;  ///< sent to nobody
};
REPRISE_COMPONENT(Purse, budget, reserve)
REPRISE_REPLICATE_TO_OWNER(Purse, budget)

struct Offer {
  List<std::int32_t, 4> lots;
  Fixed tip = 1;
};
REPRISE_COMMAND(Offer, lots, tip)

struct Offered {
  SeatId seat = 0;
  List<std::int32_t, 4> lots;
  Fixed tip;
  std::int32_t reserve = 99;  ///< sent to nobody
};
REPRISE_EVENT(Offered, seat, lots, tip, reserve)
REPRISE_REPLICATE(Offered, lots, tip)

namespace {

constexpr Action bid{"bid"};
constexpr Setting<int> seats{"seats", 2, 1, 4, "bidders"};
constexpr Setting<int> price{"price", 20, 1, 1000, "bids that win"};

struct NoSteering : IntentSource {
  void update(const World& /*world*/, ControllerId /*self*/, Input& /*input*/,
              Steer& /*steer*/) const override {}
};

struct Bidder : PlayerController {
  static constexpr std::string_view name = "Bidder";
  NoSteering steering;

  const IntentSource* source() const override { return &steering; }
  void begin_play(World& world, ControllerId self) const override { world.set<Purse>(self); }
  void tick(World& world, ControllerId self, Input& input) const override {
    if (input.pressed(bid) && ++world.get<PlayerState>(self).score == world.setting(price)) {
      world.finish(self);
    }
  }
};

struct Sale : GameMode {
  using Pawn = void;
  using Player = Bidder;

  void command(World& world, SeatId seat, std::string_view text) const override {
    for (const ControllerId player : world.players()) {
      if (text == "double" && world.get<const Controller>(player).seat == seat) {
        world.get<PlayerState>(player).score *= 2;
      } else if (text == "cartel") {
        world.get<PlayerState>(player).won = world.get<const Controller>(player).seat < 2;
      }
    }
    if (text == "cartel") {
      world.finish();
    }
  }
};

void take_offer(World& world, SeatId seat, const Offer& offer) {
  for (const std::int32_t lot : offer.lots) {
    world.get<PlayerState>(world.player_at(seat)).score += lot % 1000;
  }
  world.emit(Offered{seat, offer.lots, offer.tip});
}

/// Offers one more than it has last been told that it offered.
struct Climber : Brain {
  explicit Climber(const BrainContext& /*context*/) {}
  void decide(const Observation& observation, Decision& decision) override {
    if (observation.tick == 1) {
      decision.send_command(Offer{.lots = {1}});
    }
    for (const Observation::Event& event : observation.events) {
      decision.send_command(Offer{.lots = {event.as<Offered>().value().lots[0] + 1}});
    }
  }
};

/// `eager:N` bids on every Nth tick.
struct Eager : Brain {
  explicit Eager(const BrainContext& context)
      : interval(context.argument.empty() ? 1 : std::stoul(context.argument)) {}

  void decide(const Observation& observation, Decision& decision) override {
    if (observation.tick % interval == 0) {
      decision.events = {InputEvent::down(control("KeyB")), InputEvent::up(control("KeyB"))};
    }
  }

  std::size_t interval;
};

/// Forfeits on its third tick, and gives as the reason all that it can see of the purses.
struct Snoop : Brain {
  explicit Snoop(const BrainContext& /*context*/) {}

  void decide(const Observation& observation, Decision& /*decision*/) override {
    std::string seen = "saw";
    for (const PlayerView& player : observation.state.players()) {
      const Purse purse = observation.state.find<Purse>(player.controller).value_or(Purse{0, 0});
      seen += ' ' + std::to_string(purse.budget) + '/' + std::to_string(purse.reserve);
    }
    if (observation.tick == 3) {
      throw std::runtime_error(seen);
    }
  }
};

/// Sends what no constructor of InputEvent makes.
struct Forger : Brain {
  explicit Forger(const BrainContext& /*context*/) {}

  void decide(const Observation& /*observation*/, Decision& decision) override {
    decision.events.push_back({.verb = InputEvent::Verb::down, .target = 70'000});
  }
};

Game auction() {
  Game game("auction", "The first to bid often enough wins");
  game.tick_rate = 30;
  game.bindings.digital(bid, {"KeyB"});
  game.settings(seats, price).components<Purse>().mode<Sale>().on_command<Offer>(take_offer);
  game.send_event<Offered>(
      [](const World& /*world*/, const Offered& offered) { return Game::To::seat(offered.seat); });
  return game;
}

}  // namespace
}  // namespace auction

int main(int argc, char** argv) {
  using namespace auction;
  return reprise::main(argc, argv, {auction::auction()},
                       {brain_type<Eager>("eager", "bids all the time"),
                        brain_type<Climber>("climber", "answers its own offers"),
                        brain_type<Snoop>("snoop", "tells what it sees"),
                        brain_type<Forger>("forger", "sends a key that does not exist")});
}
