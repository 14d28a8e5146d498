#pragma once

#include <functional>

#include "options/program.hpp"

namespace reprise::cli {

/// Runs a command. If it throws, this shows the error and gives the exit code for its kind.
Exit reporting_failure(const std::function<Exit()>& command);

}  // namespace reprise::cli
