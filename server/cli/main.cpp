#include "reprise/main.hpp"

#include "reprise/games.hpp"

int main(int argc, char** argv) {
  return reprise::main(argc, argv, {reprise::games::arena(), reprise::games::paddles()});
}
