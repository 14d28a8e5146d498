#pragma once

#include "options/command.hpp"

namespace reprise::cli {

/// It is outside the library, so that no game's binary links Assimp or Recast.
void add_bake_command(CommandLine& line);

}  // namespace reprise::cli
