#include <cstdlib>
#include <reprise/main.hpp>

#include "purse.hpp"

// One binary stands for every build of the game, since each would be slow to link.
int main(int argc, char** argv) {
  const char* variant = std::getenv("PURSE_VARIANT");
  return reprise::main(argc, argv,
                       {reprise::test::purse_game(variant == nullptr ? "original" : variant)});
}
