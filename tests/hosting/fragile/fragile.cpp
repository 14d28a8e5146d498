// A game that fails in whichever way a command names.

#include <unistd.h>

#include <cstdlib>
#include <reprise/main.hpp>
#include <reprise/reprise.hpp>

using namespace reprise;

namespace {

constexpr Setting<bool> bad_level{"bad_level", false, "abort as the level is built"};

struct Trouble {
  bool aborts_in_visible = false;
  bool throws_in_visible = false;
};
REPRISE_COMPONENT(Trouble, aborts_in_visible, throws_in_visible)

/// It is always true, but a compiler cannot know that.
volatile bool for_ever = true;

int recurse(const volatile char* outer) {
  const volatile char frame[1024]{*outer};
  return for_ever ? recurse(frame) + frame[1] : 0;
}

struct Mode : GameMode {
  void command(World& world, SeatId /*seat*/, std::string_view text) const override {
    if (text == "abort") {
      std::abort();
    }
    if (text == "exit") {
      std::exit(0);
    }
    if (text == "overflow") {
      recurse("");
    }
    while (text == "spin" && for_ever) {
    }
    while (text == "sleep" && for_ever) {
      ::pause();
    }
    if (text == "dawdle") {
      ::usleep(400'000);
    }
    world.state<Trouble>() = {text == "abort in visible", text == "throw in visible"};
  }

  void tick(World& world) const override {
    if (world.tick() == 5 && std::getenv("FRAGILE_PATCH") != nullptr) {
      std::abort();
    }
  }

  bool visible(const World& world, SeatId /*seat*/, EntityId /*entity*/,
               ComponentType /*component*/) const override {
    if (world.state<Trouble>().aborts_in_visible) {
      std::abort();
    }
    if (world.state<Trouble>().throws_in_visible) {
      throw std::runtime_error("cannot tell");
    }
    return true;
  }
};

void build_floor(World& world) {
  if (world.setting(bad_level)) {
    std::abort();
  }
  world.spawn_box({0, -1, 0}, {200, 2, 200});
}

}  // namespace

int main(int argc, char** argv) {
  Game game("fragile");
  game.bindings.move_and_look();
  game.settings(bad_level).mode_state<Trouble>().mode<Mode>().level("floor", build_floor);
  return reprise::main(argc, argv, {game});
}
