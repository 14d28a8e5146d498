#include <reprise/main.hpp>

#include "traps.hpp"

int main(int argc, char** argv) { return reprise::main(argc, argv, reprise::test::trap_games()); }
