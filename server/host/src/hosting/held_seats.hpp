#pragma once

#include <map>

#include "playback/resume.hpp"

namespace reprise::hosting {

/// Who had been granted a seat when a replay broke off, by its records and its notes.
struct HeldSeats {
  struct Holder {
    std::string name;
    Tick joined = 0;  ///< if this is past the replay, the join has yet to be played
    std::uint64_t join_number = 0;
    /// Set if it was to leave; to the reason, if it was to forfeit.
    std::optional<std::string> exit;
    std::uint32_t commands = 0;  ///< that the replay holds from it
    std::string user{};          ///< as it is recorded
  };

  HeldSeats(const UnfinishedReplay& replay, int seat_count);

  std::map<SeatId, Holder> holders;
  std::uint64_t join_count = 0;
  bool paused = false;
  std::vector<std::string> banned;
};

}  // namespace reprise::hosting
