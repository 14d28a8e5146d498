#include <reprise/main.hpp>

#include "karts.hpp"

int main(int argc, char** argv) { return reprise::main(argc, argv, {karts::make_game()}); }
