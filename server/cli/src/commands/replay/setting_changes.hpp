#pragma once

#include "io/source.hpp"
#include "options/program.hpp"
#include "reprise/setup.hpp"

namespace reprise::cli {

/// What `--set` asks of a batch of replays, which may be of several games.
class SettingChanges {
 public:
  /// Rejects a setting that the game of none of the files has.
  SettingChanges(const Program& program, const std::vector<std::string>& typed,
                 const std::vector<std::string>& files);

  /// Those that this replay's game has.
  std::vector<SettingValue> for_replay(const Source& source) const;

 private:
  const Program* program_;
  std::vector<SettingValue> values_;
};

}  // namespace reprise::cli
