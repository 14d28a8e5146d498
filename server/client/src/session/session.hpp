#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "session/inbox.hpp"
#include "session/liveness.hpp"
#include "session/map_shelf.hpp"
#include "session/play.hpp"

namespace reprise {

/// All of a client but its sockets and its clock: messages and the time go in, messages come out.
///
/// Whoever drives it opens a link when `wants_link` says so and reports with `link_opened` or
/// `link_lost`. Once `has_link` turns false, it sends what is left and closes the link.
/// `ClientLink` is such a driver.
class ClientSession {
 public:
  /// Throws InputError for options that cannot be right.
  ClientSession(ClientOptions options, Instant now);
  ClientSession(const ClientSession&) = delete;
  ClientSession& operator=(const ClientSession&) = delete;

  bool wants_link(Instant now) const;
  bool has_link() const { return link_ != Link::none; }
  /// Messages may be queued on a link that is still connecting.
  void link_opened(Instant now);
  /// The link could not be opened, or has dropped.
  void link_lost(Instant now, std::string_view reason);

  /// One whole message from the server, with its size prefix.
  void receive(std::span<const std::byte> message, Instant now);
  /// Seals the frames that are due, and notices silence.
  void advance(Instant now);
  /// When `advance` or `wants_link` next has something to do.
  Instant next_deadline() const;
  /// Size-prefixed messages for the server, end to end. The driver sends and clears them.
  std::vector<std::byte>& outbox() { return outbox_.reliable; }
  /// The same for those that need not arrive. It stays empty unless `ClientOptions::udp` is set.
  std::vector<std::byte>& lossy_outbox() { return outbox_.latest; }

  /// It fills until the driver clears it.
  Inbox& inbox() { return inbox_; }
  const Inbox& inbox() const { return inbox_; }

  /// Before the first link: asks for the player's seat back, with the secret of an earlier client.
  void reclaim(std::size_t player, wire::Secret secret);
  const wire::Secret& secret(std::size_t player) const { return players_[checked(player)].secret; }
  /// Fails the client, since what the server sent is of no use.
  void fail_to_read(std::string_view why);
  /// Whether that is why it failed.
  bool unreadable() const { return unreadable_; }
  /// Set if the server ended the stay, or refused it.
  std::optional<wire::Farewell> farewell() const { return farewell_; }
  /// How many times the server has let it in.
  std::uint32_t joins() const {
    return play_ ? static_cast<std::uint32_t>(stats_.reconnects) + 1 : 0;
  }
  /// Changes whenever `predicted` has, and `replica` has not.
  std::uint64_t guesses() const { return play_ ? play_->follower().guesses() : 0; }
  bool paused() const { return play_ && play_->paused(); }
  int snapshot_interval() const { return snapshot_interval_; }

  // The rest is as in `Client`.

  void send(const InputEvent& event, std::size_t player = 0);
  void command(std::string_view text, std::size_t player = 0);
  void send_command(std::string_view text, std::size_t player = 0);
  std::size_t commands_waiting(std::size_t player = 0) const {
    return players_[checked(player)].commands.waiting();
  }
  /// Whether what this player sends can still reach the match.
  bool is_present(std::size_t player) const { return !players_[checked(player)].gone && active(); }
  void say(std::string_view text, Client::ChatTo to = Client::ChatTo::all, std::size_t player = 0);
  void leave();
  void forfeit(std::string_view reason, std::size_t player = 0);
  bool awaiting_answer() const;
  void answer(Instant now);

  ClientStatus status() const { return status_; }
  bool active() const { return status_ != ClientStatus::ended && status_ != ClientStatus::failed; }
  const std::string& problem() const { return problem_; }
  const JoinedMatch& match() const { return match_; }
  const std::optional<MatchResult>& result() const { return result_; }
  /// The driver counts the bytes and the dropped datagrams.
  ClientStats& stats() { return stats_; }
  const Replica& replica() const {
    return has_snapshot() ? play_->follower().replica() : last_replica_;
  }
  const Replica& predicted() const {
    return has_snapshot() ? play_->follower().predicted() : last_replica_;
  }
  const World* confirmed_world() const {
    return has_snapshot() ? play_->follower().confirmed_world() : nullptr;
  }
  const World* predicted_world() const;
  ByteView desync_report() const { return desync_report_; }
  std::span<const Pose> scene() { return has_snapshot() ? play_->scene() : last_scene_; }
  ControlRotation aim(std::size_t player = 0) const;

 private:
  enum class Link : std::uint8_t { none, greeting, joined };

  bool may_reconnect() const { return options_.reconnect_timeout.count() > 0 && seats_are_kept_; }
  bool has_snapshot() const { return play_ && play_->follower().has_state(); }
  /// Gives `index` back, or rejects it.
  std::size_t checked(std::size_t index) const;
  std::vector<LocalPlayer*> remaining_players();
  void finish(ClientStatus final_status, std::string why);
  void lose_link(Instant now, std::string_view reason);
  void hear(wire::Welcome& welcome, Instant now);
  void hear(const wire::Goodbye& goodbye, Instant now);
  void hear_in_play(Instant now);
  void fetch_maps();
  void check_rollback();
  void give_up(LocalPlayer& local, const std::string& forfeit);
  void send_chat();
  Instant next_ping() const;

  ClientOptions options_;
  std::string problem_;
  ClientStatus status_ = ClientStatus::connecting;
  bool unreadable_ = false;
  std::optional<wire::Farewell> farewell_;
  JoinedMatch match_;
  std::string match_id_;
  bool seats_are_kept_ = true;
  bool server_takes_chat_ = true;
  std::uint32_t epoch_ = 0;
  int snapshot_interval_ = 0;
  std::optional<MatchResult> result_;
  ClientStats stats_;
  std::vector<LocalPlayer> players_;

  Link link_ = Link::none;
  Instant retry_at_;
  Instant retry_wait_;
  Instant give_up_at_;
  Instant advanced_at_;
  Instant greeting_expires_{};
  Instant stale_hello_until_ = Instant::min();
  std::string last_fault_ = "no answer";
  std::vector<LocalPlayer*> greeted_;
  Liveness liveness_;
  Outbox outbox_;
  Inbox inbox_;
  MapShelf maps_;
  Bytes desync_report_;
  std::vector<std::pair<std::size_t, wire::Chat>> unsaid_;  ///< by player
  wire::ServerMessage message_;

  std::unique_ptr<Play> play_;  ///< of the last Welcome
  // What is shown from a Welcome until its first snapshot.
  Replica last_replica_;
  std::vector<Pose> last_scene_;
};

}  // namespace reprise
