#pragma once

#include <deque>

#include "hosting/directory.hpp"
#include "hosting/reception.hpp"
#include "hosting/shard.hpp"

namespace reprise::hosting {

/// A server but for its sockets, clock, disk and threads. Any thread may call any function, except
/// that each thread wakes only itself.
///
///     connection -> Reception -> Directory -> Shard -> Match -> Member -> Seat -> tick record
class Host final : public ConnectionHandler {
 public:
  /// Throws InputError if the configuration's match cannot be played.
  Host(std::span<const Game> games, HostConfig config, Environment environment);

  /// Takes up the storage's unfinished matches if asked to, and starts the configuration's own.
  /// Call it before the first `wake`.
  void begin(bool resume);
  void accept(std::unique_ptr<Connection> connection) override;
  /// Does all that is due on one thread, and says when to come again: never, once all is over.
  std::optional<Instant> wake(std::size_t thread);

  /// An empty name is made up. Throws InputError for a wrong name or plan, and Refusal if the name
  /// is taken or there may be no more matches.
  std::shared_ptr<const Listing> create(const std::string& name, const MatchPlan& plan);
  /// Has `work` called on the match's own thread, or with null if there is no such match.
  void visit(std::string_view name, std::function<void(Match*)> work);
  /// Takes no new players or matches, and stops once the last has ended.
  void drain();
  /// Ends every match now.
  void stop();

  std::vector<std::shared_ptr<const Listing>> listings() const;
  bool draining() const;
  /// Whether every thread has woken lately.
  bool responsive() const;
  std::size_t connections() const { return counts_.total(); }
  const Context& context() const { return context_; }

 private:
  void resume_match(const std::string& id);
  void route(Arrival arrival);
  void start_match(const std::shared_ptr<Listing>& listing, MatchPlan plan, bool awaits_players);
  std::unique_ptr<Match> make_match(MatchStart start);
  void post(const std::shared_ptr<Listing>& listing, std::function<void(Match*)> work);
  void unlist(const Listing& listing, bool counts);
  void finish_if_exhausted();

  Context context_;
  ConnectionCounts counts_;
  std::deque<Shard> shards_;
  Reception reception_;

  /// Work is posted under it, so a thread that has seen `finished_` has none still to come.
  mutable std::mutex mutex_;
  Directory directory_;
  bool stopping_ = false;
  std::atomic<bool> finished_ = false;
};

}  // namespace reprise::hosting
