#pragma once

#include <deque>
#include <map>
#include <set>

#include "hosting/events.hpp"
#include "hosting/listing.hpp"
#include "playback/resume.hpp"

namespace reprise::hosting {

/// Everyone who has played in a match. The game forgets a leaver, and a backend must not.
class Participants {
 public:
  static constexpr std::size_t max_leavers = 10'000;

  using ScoreOf = std::function<std::optional<std::int32_t>(SeatId)>;

  Participants() = default;
  explicit Participants(const UnfinishedReplay& past);

  /// Takes a record that is about to be played. `score_of` is asked about each seat that leaves.
  void follow(const TickRecord& record, Tick tick, const ScoreOf& score_of);

  /// Those of a roster who have not played.
  std::vector<std::string> absent(const Booking& booking) const;
  /// The JSON that a backend is sent. docs/backends.md has its members.
  std::string report(const MatchLabel& label, const HostEvent& ended) const;

 private:
  struct Stay {
    SeatId seat = 0;
    std::string name;
    Tick joined = 0;
    std::string user{};
    std::optional<std::int32_t> team{};
    std::optional<Tick> left{};
    std::optional<std::int32_t> score{};
    bool forfeited = false;
    bool away = false;  ///< it has dropped, and is not back

    void identify(std::string_view recorded);
  };

  void add_leaver(Stay stay);
  /// In order of joining. A user who came back has only its last.
  std::vector<const Stay*> stays() const;

  std::map<SeatId, Stay> seated_;
  std::deque<Stay> leavers_;
  std::size_t forgotten_ = 0;
};

}  // namespace reprise::hosting
