#pragma once

#include <deque>
#include <map>

#include "hosting/peer.hpp"

namespace reprise::hosting {

/// How the last matches ended, for clients whose link was down at the time.
class RecentResults {
 public:
  /// Over all the matches that are kept. The oldest make room.
  static constexpr std::size_t most_standings = 20'000;

  void add(const std::string& match_id, wire::Result result);
  /// Its replay has been written, so that no crash can undo it.
  void publish(const std::string& match_id);
  /// Throws a Refusal with the result, if this match is among them.
  void refuse_if_ended(const std::string& match_id) const;

 private:
  struct Ended {
    std::shared_ptr<const wire::Result> result;
    bool published = false;

    /// A match with no players takes room too.
    std::size_t weight() const { return 1 + result->result.standings.size(); }
  };

  std::map<std::string, Ended> by_id_;
  std::deque<std::string> by_age_;
  std::size_t weight_ = 0;
};

}  // namespace reprise::hosting
