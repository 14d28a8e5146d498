#include <reprise/main.hpp>

#include "yard.hpp"

int main(int argc, char** argv) { return reprise::main(argc, argv, {yard::make_game()}); }
