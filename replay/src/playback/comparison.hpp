#pragma once

#include <array>

#include "file/reader.hpp"
#include "playback/blind_spot.hpp"

namespace reprise {

/// What a comparison leaves out, as "Component" or "Component.field".
struct LeftOut {
  std::vector<std::string> ignored;  ///< on request
  std::vector<std::string> missing;  ///< recorded, but this build lacks it
  std::vector<std::string> added;    ///< in this build, but not recorded
};

/// Compares a rerun with a recording, tick by tick, on what they share and is not ignored.
///
/// Most ticks have only a hash, which covers all that was recorded. If some of that is left out,
/// this guesses that it is as on the keyframe after, or the one before, or as this build has it.
/// A guess that gives the recorded hash proves the tick. If none does, the tick stays unchecked.
class Comparison {
 public:
  enum class Outcome : std::uint8_t { same, different, unchecked };

  Comparison(Source source, const Description& recorded, const Simulation& simulation,
             const std::vector<std::string>& ignored = {});

  /// The simulation has just played the tick that `reader` is on.
  Outcome judge(const Simulation& simulation, ReplayReader& reader);
  /// The same, given all that was recorded for that tick. It is never `unchecked`.
  Outcome judge(const Simulation& simulation, const ReplayReader& reader,
                const StateImage& recorded);
  /// Takes note of a simulation that is new, or was loaded.
  void forget();

  /// Whether each tick's hash is enough, since nothing that was recorded is left out.
  bool whole() const { return spots_.empty(); }
  const LeftOut& left_out() const { return left_out_; }
  const Projection& projection() const { return projection_; }
  /// Of the last tick, as the recorded description sees it.
  std::uint64_t hash() const { return hash_; }
  /// Whether, on the last tick, what is left out was already as on the next keyframe.
  bool settled() const { return settled_; }
  /// Whether all that is left out is ignored state that has never been seen to change, and so is
  /// unlikely to be why a tick is unchecked.
  bool leaves_out_only_constants() const;
  /// Whether every tick so far would have matched with nothing left out.
  bool verbatim() const { return verbatim_; }

 private:
  struct Guess {
    enum class Takes : std::uint8_t { parts, whole_tables, still_parts };

    std::vector<const StateImage*> donors;
    Takes takes = Takes::parts;
    /// Beside `spots_`: the hashes, and the revision of the table for which they hold.
    std::vector<std::optional<std::pair<std::uint64_t, Projection::Hashes>>> known{};
  };

  void find_blind_spots(const Description& recorded, const Description& current,
                        const std::vector<std::string>& ignored);
  void find_donors(Tick ticks);
  std::uint64_t hash_under(Guess& guess, const Simulation& simulation);
  Projection::Hashes spot_hashes(std::size_t index, Guess& guess, const Simulation& simulation);

  Source source_;
  Projection projection_;
  LeftOut left_out_;
  std::vector<BlindSpot> spots_;

  std::optional<ReplayReader> keyframes_;
  /// The keyframes on each side of the tick, and how many ticks come before each.
  std::unique_ptr<std::array<StateImage, 2>> donors_;
  std::array<Tick, 2> donor_ticks_{};
  std::vector<Guess> guesses_;

  std::uint64_t hash_ = 0;
  bool settled_ = false;
  bool verbatim_ = true;
};

}  // namespace reprise
