#pragma once

#include <optional>
#include <string>
#include <vector>

#include "options/program.hpp"

namespace reprise::cli {

struct StateExport {
  std::optional<Tick> every;
  std::vector<std::string> fields;  ///< each may be several, with commas between
  std::vector<std::string> ignored;
  bool csv = false;
};

/// A replay that fails is reported after its good ticks, and the rest go on.
Exit export_state(const Program& program, const std::vector<std::string>& paths,
                  const StateExport& options);

/// Prints the lines so far once there are enough of them to be worth a system call.
void print_some(std::string& lines);

}  // namespace reprise::cli
