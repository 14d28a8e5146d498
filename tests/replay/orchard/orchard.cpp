#include "orchard.hpp"

#include <reprise/reprise.hpp>

namespace reprise::test {
namespace {

constexpr Action pick{"pick"};

enum class Mood : std::uint8_t { calm, glad };
REPRISE_ENUM(Mood, calm, glad)
enum class NewMood : std::uint8_t { asleep, calm, glad };
REPRISE_ENUM(NewMood, asleep, calm, glad)

struct Basket0 {
  std::int16_t apples = 0;
  Tick last_pick = 0;
  Mood mood = Mood::calm;
};
REPRISE_NAMED(Basket0, "Basket", apples, last_pick, mood)

struct Basket1 {
  bool lined = true;
  std::int16_t apples = 0;
  Tick last_pick = 0;
  Mood mood = Mood::calm;
};
REPRISE_NAMED(Basket1, "Basket", lined, apples, last_pick, mood)

struct Basket2 {
  bool lined = true;
  std::int16_t fruit = 0;
  Tick last_pick = 0;
  Mood mood = Mood::calm;
};
REPRISE_NAMED(Basket2, "Basket", lined, fruit, last_pick, mood)
REPRISE_RENAMED(Basket2, fruit was apples)

struct Basket3 {
  bool lined = true;
  std::int64_t fruit = 0;
  Tick last_pick = 0;
  Mood mood = Mood::calm;
};
REPRISE_NAMED(Basket3, "Basket", lined, fruit, last_pick, mood)
REPRISE_RENAMED(Basket3, fruit was apples)

struct Basket5 {
  bool lined = true;
  std::int64_t fruit = 0;
  Mood mood = Mood::calm;
};
REPRISE_NAMED(Basket5, "Basket", lined, fruit, mood)
REPRISE_RENAMED(Basket5, fruit was apples)

struct Basket8 {
  bool lined = true;
  std::int64_t fruit = 0;
  NewMood mood = NewMood::calm;
};
REPRISE_NAMED(Basket8, "Basket", lined, fruit, mood)
REPRISE_RENAMED(Basket8, fruit was apples)

struct Tree : Actor {
  static constexpr std::string_view name = "Tree";
};
struct AppleTree : Actor {
  static constexpr std::string_view name = "AppleTree";
};
REPRISE_RENAMED(AppleTree, AppleTree was Tree)

template <class Basket>
auto& count_in(Basket& basket) {
  if constexpr (requires { basket.apples; }) {
    return basket.apples;
  } else {
    return basket.fruit;
  }
}

template <class Basket>
struct Picker : PlayerController {
  static constexpr std::string_view name = "Picker";
  Picker(Setting<int> own_yield, bool has_regressed) : yield(own_yield), regressed(has_regressed) {}

  void begin_play(World& world, ControllerId self) const override { world.set<Basket>(self); }

  void tick(World& world, ControllerId self, Input& input) const override {
    if (!input.pressed(pick)) {
      return;
    }
    Basket& basket = world.get<Basket>(self);
    auto& count = count_in(basket);
    for (int left = world.setting(yield); left > 0; --left) {
      ++count;
    }
    if (regressed && count == 4) {
      ++count;
    }
    basket.mood = decltype(basket.mood)::glad;
    if constexpr (requires { basket.last_pick; }) {
      basket.last_pick = world.tick();
    }
  }

  Setting<int> yield;
  bool regressed;
};

template <class Basket>
struct Harvest : GameMode {
  using Player = Picker<Basket>;
};

template <class Basket>
Game orchard_with(int edits, bool regressed) {
  const Setting<int> yield{"yield", edits >= 7 ? 3 : 1, 1, 99999, "apples from one pick"};
  Game game("orchard");
  game.bindings.move_and_look().digital(pick, {"KeyE"});
  game.settings(yield).components<Basket>().template add_class<Picker<Basket>>(yield, regressed);
  game.mode<Harvest<Basket>>();
  if (edits < 7) {
    game.settings(Setting<bool>{"rain", false, "it never did anything"});
  }
  if (edits < 9) {
    game.components<Age>();
  }
  edits < 4 ? game.add_class<Tree>() : game.add_class<AppleTree>();
  game.level("orchard", [edits](World& world) {
    world.spawn_box({0, -0.5_fx, 0}, {400, 1, 400});
    world.spawn_box({edits < 10 ? 50 : 60, 1, 50}, {2, 2, 2});
    for (const int x : {-8, 8}) {
      const Transform place{{x, 0, 9}};
      const ActorId tree = edits < 4 ? world.spawn<Tree>(place) : world.spawn<AppleTree>(place);
      world.set(tree, Appearance{edits < 6 ? 0x00AA00U : 0x22CC44U});
      if (edits < 9) {
        world.set<Age>(tree);
      }
    }
  });
  return game;
}

}  // namespace

Game orchard_game(int edits, bool regressed) {
  constexpr std::array builds{orchard_with<Basket0>, orchard_with<Basket1>, orchard_with<Basket2>,
                              orchard_with<Basket3>, orchard_with<Basket3>, orchard_with<Basket5>,
                              orchard_with<Basket5>, orchard_with<Basket5>, orchard_with<Basket8>};
  return builds[std::min(static_cast<std::size_t>(edits), builds.size() - 1)](edits, regressed);
}

}  // namespace reprise::test
