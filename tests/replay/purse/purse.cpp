#include "purse.hpp"

#include <unistd.h>

#include <csignal>
#include <reprise/reprise.hpp>

namespace reprise::test {
namespace {

constexpr Action collect{"collect"};
constexpr Action curse{"curse"};
constexpr Setting<int> goal{"goal", 0, 0, 1000, "coins that win; 0 for no end"};
constexpr Setting<int> ribbons{"a_ribbon", 1, 0, 9, "on each badge"};

struct Purse {
  std::int32_t coins = 0;
  std::int16_t spent = 7;
};
REPRISE_COMPONENT(Purse, coins, spent)

struct LinedPurse {
  std::uint8_t lining = 3;
  std::int32_t coins = 0;
  std::int16_t spent = 7;
};
REPRISE_NAMED(LinedPurse, "Purse", lining, coins, spent)

struct ReorderedPurse {
  std::int16_t spent = 7;
  std::int32_t coins = 0;
};
REPRISE_NAMED(ReorderedPurse, "Purse", spent, coins)

struct Wallet {
  std::int32_t coins = 0;
  std::int16_t paid = 7;
};
REPRISE_COMPONENT(Wallet, coins, paid)
REPRISE_RENAMED(Wallet, paid was spent, Wallet was Purse)

struct BarePurse {
  std::int32_t coins = 0;
};
REPRISE_NAMED(BarePurse, "Purse", coins)

struct Badge {
  Tick earned = 0;
};
REPRISE_COMPONENT(Badge, earned)

struct Gift {
  List<Text<8>, 2> notes;
  std::int32_t coins = 0;
};
REPRISE_COMMAND(Gift, notes, coins)

struct PlainGift {
  std::int32_t coins = 0;
};
REPRISE_NAMED(PlainGift, "Gift", coins)

struct Quirks {
  std::string variant;

  int worth(const World& world, ActorId pawn, int coins, const Input& input) const {
    static int collected = 0;
    const bool leaping = !world.get<Character>(pawn).grounded && input.held(actions::sprint);
    static const Tick first_collected = world.tick();
    if (variant == "static-once") {
      return static_cast<int>(first_collected);
    }
    const bool doubled = (variant == "richer" && leaping && coins >= 3) ||
                         (variant == "static-counter" && ++collected % 5 == 0) ||
                         world.rules_version() == 2;
    return doubled ? 2 : 1;
  }

  void on_curse() const {
    if (variant == "throws") {
      fail("the purse is cursed");
    }
    if (variant == "aborts") {
      std::raise(SIGKILL);  // As sudden as any crash, and it leaves no core file.
    }
    while (variant == "hangs") {
      ::pause();
    }
  }
};

template <class Holder>
struct Collector : PlayerController {
  static constexpr std::string_view name = "Collector";
  explicit Collector(Quirks own) : quirks(std::move(own)) {}

  void begin_play(World& world, ControllerId self) const override {
    world.set<Holder>(self).coins = quirks.variant == "process-id" ? ::getpid() : 0;
  }

  void tick(World& world, ControllerId self, Input& input) const override {
    if (input.pressed(curse)) {
      quirks.on_curse();
    }
    if (!input.pressed(collect)) {
      return;
    }
    std::int32_t& coins = world.get<Holder>(self).coins;
    coins += quirks.worth(world, world.pawn_of(self), coins, input);
    world.get<PlayerState>(self).score = coins;
    if (quirks.variant == "new-component") {
      world.set(self, Badge{world.tick()});
    }
    if (world.setting(goal) > 0 && coins >= world.setting(goal)) {
      world.finish(quirks.variant == "second-wins" ? world.players().back() : self);
    }
  }

  Quirks quirks;
};

template <class Holder>
struct Collecting : GameMode {
  using Player = Collector<Holder>;
};

template <class Holder>
Game purse_with(std::string_view variant) {
  Game game("purse");
  if (variant == "new-component") {
    game.bindings.digital(Action{"salute"}, {"KeyQ"});
  }
  game.bindings.move_and_look()
      .digital(actions::jump, {"Space"})
      .digital(actions::sprint, {"ShiftLeft"})
      .digital(collect, {variant == "rebound" ? "KeyV" : "KeyC"})
      .digital(curse, {"KeyX"});
  game.settings(goal).components<Holder>();
  game.add_class<Collector<Holder>>(Quirks{std::string(variant)});
  game.level("floor", [](World& world) { world.spawn_box({0, -0.5_fx, 0}, {4000, 1, 4000}); });
  game.mode<Collecting<Holder>>();
  if (variant == "new-component") {
    game.components<Badge>().events<Badge>().settings(ribbons).random_stream(RandomStream{"a"});
  }
  const auto give = [](World& world, SeatId seat, const auto& gift) {
    world.get<Holder>(world.player_at(seat)).coins = gift.coins;
  };
  if (variant == "gift") {
    game.on_command<Gift>(give);
  } else if (variant == "plain-gift") {
    game.on_command<PlainGift>(give);
  }
  if (variant.ends_with("version-2")) {
    game.rules_version = 2;
    game.oldest_rules_version = variant == "version-2" ? 1 : 2;
  }
  return game;
}

}  // namespace

Game purse_game(std::string_view variant) {
  if (variant == "added-field") {
    return purse_with<LinedPurse>(variant);
  }
  if (variant == "reordered") {
    return purse_with<ReorderedPurse>(variant);
  }
  if (variant == "renamed") {
    return purse_with<Wallet>(variant);
  }
  return variant == "removed-field" ? purse_with<BarePurse>(variant) : purse_with<Purse>(variant);
}

}  // namespace reprise::test
