#include "bake_command.hpp"
#include "commands/commands.hpp"
#include "reprise/brain.hpp"
#include "reprise/games.hpp"

int main(int argc, char** argv) {
  using namespace reprise;
#ifdef REPRISE_BAKE
  constexpr cli::AddCommand add_bake = cli::add_bake_command;
#else
  constexpr cli::AddCommand add_bake = nullptr;
#endif
  return static_cast<int>(cli::run_command_line(
      argc, argv, {games::arena(), games::paddles(), games::kickoff()}, {}, add_bake));
}
