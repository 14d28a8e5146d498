#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace reprise {

enum class ReplayStatus : std::uint8_t {
  ok,
  diverged,      ///< the same input gives another state
  crashed,       ///< game code threw, crashed or hung
  incomplete,    ///< cut short
  damaged,       ///< not as it was written
  incompatible,  ///< needs a format, game, rules or field that this build lacks
};

std::string_view name_of(ReplayStatus status);
/// 0 for ok, 1 for diverged or crashed, and 3 for the rest.
int exit_code_of(ReplayStatus status);

/// A replay cannot serve for what was asked of it.
struct ReplayError : std::runtime_error {
  ReplayError(ReplayStatus kind, const std::string& why) : std::runtime_error(why), status(kind) {}

  ReplayStatus status;
};

}  // namespace reprise
