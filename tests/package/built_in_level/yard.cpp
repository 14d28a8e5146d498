// A walker on a floor that comes from TOML. A client that lacked the floor would desync.

#include "yard.hpp"

#include <cstdio>
#include <cstdlib>
#include <reprise/level_file.hpp>
#include <reprise/reprise.hpp>

namespace yard {
namespace {

using namespace reprise;

/// A browser has no environment and no files, and must throw what other builds do.
bool has_a_sound_library() {
  try {
    const char* const unset = std::getenv("YARD_NEVER_SET");
    return unset == nullptr && std::fopen("", "r") == nullptr && std::stoi("yard") < 0;
  } catch (const std::invalid_argument&) {
    return true;
  }
}

struct Stroll : GameMode {
  using Pawn = Walker;
};

}  // namespace

std::string_view level();

Game make_game() {
  Game game("yard", "A walk in a yard");
  game.bindings.move_and_look();
  game.allow_rollback = has_a_sound_library();
  game.mode<Stroll>().level(parse_level(level(), "yard.toml"));
  return game;
}

}  // namespace yard
