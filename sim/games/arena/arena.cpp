#include "arena.hpp"

#include "reprise/games.hpp"

namespace reprise::games {

Game arena() {
  using namespace deathmatch;
  Game game("arena", "A deathmatch among boxes, with a buggy and a health pack");
  game.bindings.move_and_look()
      .digital(actions::jump, {"Space", "Gamepad0"})
      .digital(actions::sprint, {"ShiftLeft", "Gamepad10"})
      .digital(actions::crouch, {"KeyC", "Gamepad1"})
      .digital(actions::fire, {"Mouse0", "Gamepad7"})
      .digital(actions::interact, {"KeyE", "Gamepad3"})
      .digital(actions::reload, {"KeyR", "Gamepad2"})
      .digital(switch_camera, {"KeyV", "Gamepad11"})
      .touch_layout("dual-stick");
  game.settings(settings::size, settings::boxes, settings::warmup, settings::rounds,
                settings::score_limit, settings::time_limit, settings::walk_speed, settings::damage,
                settings::stand_ins, settings::gravity);
  add_soldiers(game);
  add_health_packs(game);
  add_buggies(game);
  add_props(game);
  add_fighters(game);
  add_levels(game);
  add_rules(game);
  add_conditions(game);
  return game;
}

}  // namespace reprise::games
