#pragma once

#include "options/command.hpp"

namespace reprise::cli {

void declare_ignore_option(Command& command, std::vector<std::string>& ignored);

/// Rejects a name that none of the replays has, as it was recorded or as this build would play it.
void check_ignored(const Program& program, const std::vector<std::string>& ignored,
                   const std::vector<std::string>& files);

}  // namespace reprise::cli
