// A walker on a floor that comes from TOML. A client that lacked the floor would desync.

#include "yard.hpp"

#include <reprise/level_file.hpp>
#include <reprise/reprise.hpp>

namespace yard {
namespace {

using namespace reprise;

constexpr std::string_view level = R"(
name = "yard"

[[actor]]
class = "Box"
Transform.position = [0, -0.5, 0]
Collider.shape.core = [30, 0.5, 30]

[[actor]]
class = "SpawnPoint"
)";

struct Stroll : GameMode {
  using Pawn = Walker;
};

}  // namespace

Game make_game() {
  Game game("yard", "A walk in a yard");
  game.bindings.move_and_look();
  game.allow_rollback = true;
  game.mode<Stroll>().level(parse_level(level, "yard.toml"));
  return game;
}

}  // namespace yard
