#pragma once

#include <string>
#include <vector>

namespace reprise::cli {

class Command;

/// One value from a configuration file, as the flag that it stands for.
struct ConfigEntry {
  std::string flag;   ///< "--listen"
  std::string value;  ///< as it would be typed after the flag
  std::string where;  ///< "FILE:LINE"
};

/// Reads a TOML file whose keys are a command's flags, stores each value as its flag would, and
/// gives them all. A table stands for a flag that takes KEY=VALUE. A path is relative to the file.
/// Rejects a wrong file as "FILE:LINE: why".
std::vector<ConfigEntry> apply_config_file(const std::string& path, const Command& command);

}  // namespace reprise::cli
