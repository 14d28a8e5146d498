#pragma once

#include <deque>

#include "hosting/directory.hpp"
#include "hosting/reception.hpp"
#include "hosting/recovery.hpp"
#include "hosting/shard.hpp"
#include "process/inheritance.hpp"

namespace reprise::hosting {

/// A server but for its sockets, clock, disk and threads. Any thread may call any function, except
/// that each thread wakes only itself.
///
///     connection -> Reception -> Directory -> Shard -> Match -> Member -> Seat -> tick record
class Host final : public ConnectionHandler {
 public:
  /// Gets null if the match has ended, or could not be made.
  using MatchWork = std::function<void(Match*)>;
  /// It is an input error if the plan is at fault, and not the game.
  using OnError = std::function<void(const std::string& why, bool is_input_error)>;

  /// Throws InputError if the configuration's match cannot be played.
  Host(std::span<const Game> games, HostConfig config, Environment environment);

  /// Takes over from a process that died, if one did. Otherwise it takes up the storage's
  /// unfinished matches if asked to, and starts the configuration's own. Call it before `wake`.
  void begin(bool resume, const Inheritance& inherited = {});
  void accept(std::unique_ptr<Connection> connection) override;
  /// Says goodbye to a connection before it is heard.
  void turn_away(std::unique_ptr<Connection> connection, const Refusal& refusal);
  /// Does all that is due on one thread, and says when to come again: never, once all is over.
  std::optional<Instant> wake(std::size_t thread);

  /// Starts a match for the operator, and has `then` called on its thread, or `on_error` with what
  /// building it threw. An empty name is made up. Throws InputError for a wrong name or plan, or
  /// one past the limits, and Refusal if the name is taken or there may be no more matches.
  /// If the plan's request has been served before, it does nothing but say how.
  std::optional<ServedRequest> create(const std::string& name, const MatchPlan& plan,
                                      MatchWork then = {}, OnError on_error = {});
  /// For a host that `is_orchestrated`: its matches get this metadata, and its own now start.
  void allocate(Metadata metadata);
  /// Has `work` called on the match's own thread, or with null if there is no such match.
  void visit(std::string_view name, MatchWork work);
  /// Takes no new players or matches, and stops once the last has ended.
  void drain();
  /// Ends every match now.
  void stop();
  /// Stops, and leaves every match for another process to resume. False if none is recorded.
  bool suspend();

  std::vector<std::shared_ptr<const Listing>> listings() const;
  bool draining() const;
  bool suspended() const { return suspended_; }
  /// Whether every thread has woken lately.
  bool responsive() const;
  std::size_t connections() const { return counts_.total(); }
  const Context& context() const { return context_; }
  Metrics& metrics() { return context_.metrics; }
  void replace_secrets(Keyring::Secrets secrets) { context_.keyring.replace(std::move(secrets)); }

 private:
  void take_over(const Inheritance& inherited, std::vector<std::string>& ids);
  void resume_matches(const std::vector<std::string>& ids, const Inheritance& inherited);
  void recall_requests();
  void start_own_matches();
  void open_once();
  std::optional<ServedRequest> start_match(const std::string& name, const MatchPlan& plan,
                                           MatchWork then, OnError on_error);
  void refuse_replay(const std::string& id, const std::string& why);
  void adopt_recovered(RecoveredMatch found, const Inheritance& inherited);
  void check_cost(const MatchPlan& plan, const inspection::MatchSize& size) const;
  void route(Arrival arrival);
  void build_match(const std::shared_ptr<Listing>& listing, MatchPlan plan, bool awaits_players,
                   OnError on_error);
  std::unique_ptr<Match> make_match(MatchStart start);
  void remember_end(const std::string& id, bool counts);
  Refusal stopping_refusal() const;

  // With the mutex held:
  void post(const std::shared_ptr<Listing>& listing, MatchWork work);
  void post_to_all(const std::function<void(Match&)>& work);
  void finish_if_exhausted();
  void note_served(const MatchLabel& label);

  Context context_;
  ConnectionCounts counts_;
  std::deque<Shard> shards_;
  Reception reception_;

  std::once_flag opened_;

  /// Work is posted under it, so a thread that has seen `finished_` has none still to come.
  mutable std::mutex mutex_;
  Directory directory_;
  /// For each match that is being built, the work that waits for it.
  std::map<const Listing*, std::vector<MatchWork>> unbuilt_;
  std::size_t written_ends_ = 0;
  bool stopping_ = false;
  std::atomic<bool> suspended_ = false;
  std::atomic<bool> finished_ = false;
};

}  // namespace reprise::hosting
