#pragma once

#include <map>
#include <memory>
#include <set>

#include "hosting/listing.hpp"
#include "hosting/peer.hpp"
#include "hosting/recent_results.hpp"
#include "hosting/requests.hpp"

namespace reprise::hosting {

/// Which matches there are, which one a client belongs in, and whether another may start.
/// It has no lock of its own: the host's covers it.
class Directory {
 public:
  /// Where a client is to go. If `is_new`, the match has yet to be made.
  struct Placement {
    std::shared_ptr<Listing> listing;
    bool is_new = false;
  };

  explicit Directory(const Context& context);

  /// Reserves the client's place, and fills in its seats' numbers. Throws Refusal.
  Placement place(Arrival& arrival);
  /// Lists a match that is about to start. Throws Refusal if there may be no more.
  std::shared_ptr<Listing> open(const std::string& name, const Game& game, int seat_count,
                                const Booking& booking);
  /// Lists a match whatever the limits, on the least busy thread.
  std::shared_ptr<Listing> add(MatchLabel label);
  /// A match that `counts` goes towards `--matches`.
  void remove(const Listing& listing, bool counts);

  /// The match that such a request has made already, running or not. Throws Refusal if its key was
  /// that of another request.
  std::optional<ServedRequest> served(const RequestMark& request) const;
  void note_served(ServedRequest request) { served_.add(std::move(request)); }
  /// For each match from now on, over that of the configuration.
  void set_metadata(Metadata metadata);

  RecentResults& results() { return results_; }

  /// So many had ended before this process took over.
  void count_ended(std::size_t count) { ended_ += count; }
  /// Those who come back to this match are told that its game failed.
  void note_failure(const std::string& name, Tick tick) { failures_[name] = tick; }

  /// Those who come back to this match are told to keep trying, since another build may take it up.
  void note_refusal(const std::string& name) { refused_.insert(name); }

  /// By name or by id. Null if there is none.
  std::shared_ptr<Listing> find(std::string_view name) const;
  /// Oldest first.
  const std::vector<std::shared_ptr<Listing>>& listings() const { return listings_; }

  /// Of a match of the configuration's own plan.
  const inspection::MatchSize& usual_size() const { return usual_size_; }

  void drain() { draining_ = true; }
  bool draining() const { return draining_; }
  /// Whether there is no match, and never will be.
  bool exhausted() const;

 private:
  Placement place_player(Arrival& arrival);
  std::shared_ptr<Listing> expecting(const Arrival& arrival) const;
  void check_may_start(const std::string& address) const;
  std::shared_ptr<Listing> place_spectator(const Arrival& arrival);
  MatchLabel new_label(const std::string& name, const Game& game, int seat_count);
  std::optional<std::size_t> thread_with_room() const;
  bool quota_is_spent(std::size_t matches) const;
  std::string new_id() const;

  const Context& context_;
  inspection::MatchSize usual_size_;
  std::vector<std::shared_ptr<Listing>> listings_;
  std::map<std::string, Tick> failures_;
  std::set<std::string> refused_;
  ServedRequests served_;
  RecentResults results_;
  Metadata metadata_;
  std::size_t ended_ = 0;
  std::size_t last_number_ = 0;
  bool draining_ = false;
};

}  // namespace reprise::hosting
