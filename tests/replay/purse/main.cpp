#include <cstdlib>
#include <reprise/main.hpp>

#include "../orchard/orchard.hpp"
#include "purse.hpp"

// One binary stands for every build of the game, since each would be slow to link.
int main(int argc, char** argv) {
  const char* variant = std::getenv("PURSE_VARIANT");
  const std::string name = variant == nullptr ? "original" : variant;
  // "orchard 3" has had three edits, and "orchard 3!" has also regressed.
  const reprise::Game game =
      name.starts_with("orchard ")
          ? reprise::test::orchard_game(std::stoi(name.substr(name.find(' '))), name.ends_with('!'))
          : reprise::test::purse_game(name);
  return reprise::main(argc, argv, {game});
}
