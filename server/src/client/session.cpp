#include "client/session.hpp"

#include <algorithm>
#include <utility>

#include "client/liveness.hpp"
#include "client/play.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

constexpr std::chrono::seconds stale_hello_time{10};
constexpr std::chrono::milliseconds first_retry{50};
constexpr std::chrono::milliseconds longest_retry{1'000};
/// How long the server may take over a ping or a reclaim before another link is tried.
constexpr std::chrono::seconds patience_with_retry{3};
constexpr std::chrono::seconds patience_without_retry{30};
constexpr std::size_t max_queued_commands = 64;
constexpr std::chrono::seconds max_simulated_delay{10};

void check_options(const ClientOptions& options) {
  if (options.players.size() > wire::max_seats_per_connection) {
    reject("a client has at most " + std::to_string(wire::max_seats_per_connection) + " players");
  }
  for (const PlayerOptions& player : options.players) {
    if (const std::string problem = name_problem(player.name); !problem.empty()) {
      reject("cannot play as " + in_quotes(player.name) + ": " + problem);
    }
    if (player.seat >= max_seats) {
      reject("seats are numbered from 0 to " + std::to_string(max_seats - 1));
    }
  }
  if (options.match.size() > wire::max_match_name_bytes) {
    reject("a match's name is at most " + std::to_string(wire::max_match_name_bytes) +
           " bytes long");
  }
  if (options.token.size() > wire::max_token_bytes) {
    reject("a token is at most " + std::to_string(wire::max_token_bytes) + " bytes long");
  }
  const LinkConditions& link = options.link;
  if (const bool is_share = link.loss >= 0 && link.loss <= 1; !is_share) {
    reject("the simulated loss is a share from 0 to 1");
  }
  if (std::min(link.round_trip, link.jitter).count() < 0 ||
      std::max(link.round_trip, link.jitter) > max_simulated_delay) {
    reject("the simulated round trip and jitter are each from 0 to 10 seconds");
  }
}

/// `now + wait`, where a wait of centuries means for ever.
Instant deadline_after(Instant now, std::chrono::milliseconds wait) {
  constexpr std::chrono::milliseconds longest = std::chrono::years(100);
  return now + std::min(wait, longest);
}

}  // namespace

struct ClientSession::Parts {
  enum class Link : std::uint8_t { none, greeting, joined };

  Parts(ClientOptions given, Time now)
      : options(std::move(given)),
        retry_at(now),
        give_up_at(deadline_after(now, options.connect_timeout)) {
    check_options(options);
    outbox.lossy = options.udp;
    players.assign(options.players.size(), LocalPlayer(match.bindings));
  }

  bool active() const { return status != ClientStatus::ended && status != ClientStatus::failed; }
  bool may_reconnect() const { return options.reconnect_timeout.count() > 0 && !match.step_mode; }

  LocalPlayer& player(std::size_t index) {
    if (index >= players.size()) {
      reject("this client has no player " + std::to_string(index));
    }
    return players[index];
  }

  std::vector<LocalPlayer*> remaining_players() {
    std::vector<LocalPlayer*> remaining;
    for (LocalPlayer& local : players) {
      if (!local.gone) {
        remaining.push_back(&local);
      }
    }
    return remaining;
  }

  void finish(ClientStatus final_status, std::string why) {
    if (active()) {
      status = final_status;
      problem = std::move(why);
      link = Link::none;
    }
  }

  void greet(Time now) {
    wire::Hello hello{.match = play ? match.name : options.match, .token = options.token};
    greeted = remaining_players();
    for (const LocalPlayer* local : greeted) {
      const PlayerOptions& wish = options.players[static_cast<std::size_t>(local - players.data())];
      hello.seats.push_back(
          {wish.name, play ? local->seat : wish.seat.value_or(no_seat), local->secret});
    }
    outbox.clear();
    outbox.put(hello);
    link = Link::greeting;
    // A first Hello is not given up on, since a second could take a second seat.
    greeting_expires = play ? now + patience_with_retry : Time::max();
  }

  void lose_link(Time now, std::string_view reason) {
    const Link lost = std::exchange(link, Link::none);
    outbox.clear();
    last_fault = reason;
    if (lost == Link::greeting && play) {
      stale_hello_until = now + stale_hello_time;
    }
    if (result) {
      finish(ClientStatus::ended, "the match is over");
    } else if (lost == Link::joined && !may_reconnect()) {
      finish(ClientStatus::failed, "lost the connection to " + options.address + ": " + last_fault);
    } else if (lost == Link::joined) {
      status = ClientStatus::reconnecting;
      give_up_at = deadline_after(now, options.reconnect_timeout);
      retry_wait = first_retry;
    }
    retry_at = now + retry_wait;
    retry_wait = std::min<Time>(2 * retry_wait, longest_retry);
  }

  void hear(wire::Welcome& welcome, Time now) {
    if (link != Link::greeting || welcome.seats.size() != greeted.size()) {
      malformed("a welcome came unasked, or with other seats");
    }
    if (play && !greeted.empty() && welcome.match_id != match_id) {
      finish(ClientStatus::failed, "the match " + in_quotes(match.name) + " is gone");
      return;
    }
    if (play) {
      ++stats.reconnects;
      last_replica = replica();
      const std::span<const Pose> poses = scene();
      last_scene = std::vector(poses.begin(), poses.end());
    } else {
      last_replica = Replica(welcome.description);
    }
    match = {welcome.match, welcome.game, welcome.tick_rate, welcome.step_mode, welcome.bindings};
    for (std::size_t at = 0; at < greeted.size(); ++at) {
      greeted[at]->seat = welcome.seats[at].seat;
      greeted[at]->secret = std::move(welcome.seats[at].secret);
      greeted[at]->pressed_seeing.reset();
      greeted[at]->input.rejoin(welcome.seats[at].received, welcome.epoch != epoch);
    }
    for (const LocalPlayer& local : players) {
      match.seats.push_back(local.seat);
    }
    match_id = welcome.match_id;
    epoch = welcome.epoch;
    link = Link::joined;
    give_up_at = Time::max();
    liveness = Liveness(now, std::chrono::milliseconds(welcome.silence_ms),
                        may_reconnect() ? patience_with_retry : patience_without_retry);
    play = std::make_unique<Play>(Play::Context{options, match, stats, outbox}, welcome, greeted);
    for (LocalPlayer* local : greeted) {
      if (local->gone) {
        outbox.put(wire::Leave{local->seat});
      }
    }
  }

  void hear(const wire::Goodbye& goodbye, Time now) {
    using wire::Farewell;
    const Farewell code = goodbye.code;
    const std::string reason =
        goodbye.reason.empty() ? std::string(wire::name_of(code)) : goodbye.reason;
    // A Hello that was given up on may yet arrive, and take the seats from the one that followed
    // it.
    const bool by_itself = code == Farewell::replaced && now < stale_hello_until;
    const bool passing = by_itself || code == Farewell::timed_out || code == Farewell::too_slow ||
                         code == Farewell::server_full;
    if (!play) {
      finish(ClientStatus::failed, options.address + " refused: " + reason);
    } else if (passing) {
      lose_link(now, reason);
    } else {
      const bool orderly =
          code == Farewell::match_over || code == Farewell::left || code == Farewell::shutting_down;
      finish(orderly ? ClientStatus::ended : ClientStatus::failed, reason);
    }
  }

  void hear_in_play(Time now) {
    if (const auto* snapshot = std::get_if<wire::Snapshot>(&message)) {
      if (play->hear(*snapshot, now)) {
        status = ClientStatus::playing;
      }
    } else if (const auto* pong = std::get_if<wire::Pong>(&message)) {
      play->hear(*pong, now);
    } else if (const auto* pause = std::get_if<wire::Pause>(&message)) {
      play->hear(*pause, now);
    } else if (const auto* released = std::get_if<wire::Released>(&message)) {
      play->hear(*released);
    } else if (auto* ending = std::get_if<wire::Result>(&message)) {
      result = std::move(ending->result);
    }
  }

  void give_up(LocalPlayer& local, const std::string& forfeit) {
    if (!local.gone && link == Link::joined) {
      play->give_up(local, forfeit);
    }
    local.gone = true;
  }

  Time next_ping() const {
    using Need = Liveness::Need;
    const Need idle = play->sending_frames() ? Need::measure : Need::keep_alive;
    return liveness.next_ping(play->wants_pong() ? Need::synchronise : idle);
  }

  bool has_snapshot() const { return play && play->has_snapshot(); }
  const Replica& replica() const { return has_snapshot() ? play->replica() : last_replica; }
  std::span<const Pose> scene() { return has_snapshot() ? play->scene() : last_scene; }

  ClientOptions options;
  ClientStatus status = ClientStatus::connecting;
  std::string problem;
  JoinedMatch match;
  std::string match_id;
  std::uint32_t epoch = 0;
  std::optional<MatchResult> result;
  ClientStats stats;
  std::vector<LocalPlayer> players;

  Link link = Link::none;
  Time retry_at;
  Time retry_wait = first_retry;
  Time give_up_at;
  Time greeting_expires{};
  Time stale_hello_until = Time::min();
  std::string last_fault = "no answer";
  std::vector<LocalPlayer*> greeted;
  Liveness liveness;
  Outbox outbox;
  wire::ServerMessage message;

  std::unique_ptr<Play> play;  ///< of the last Welcome
  // What is shown from a Welcome until its first snapshot.
  Replica last_replica;
  std::vector<Pose> last_scene;
};

ClientSession::ClientSession(ClientOptions options, Time now)
    : parts_(std::make_unique<Parts>(std::move(options), now)) {}
ClientSession::ClientSession(ClientSession&&) noexcept = default;
ClientSession& ClientSession::operator=(ClientSession&&) noexcept = default;
ClientSession::~ClientSession() = default;

bool ClientSession::wants_link(Time now) const {
  return active() && !has_link() && now >= parts_->retry_at;
}

bool ClientSession::has_link() const { return parts_->link != Parts::Link::none; }

void ClientSession::link_opened(Time now) { parts_->greet(now); }

void ClientSession::link_lost(Time now, std::string_view reason) {
  if (active()) {
    parts_->lose_link(now, reason);
  }
}

void ClientSession::receive(std::span<const std::byte> message, Time now) {
  Parts& parts = *parts_;
  if (!has_link()) {
    return;
  }
  try {
    wire::decode(message, parts.message);
    parts.liveness.heard(now);
    if (auto* welcome = std::get_if<wire::Welcome>(&parts.message)) {
      parts.hear(*welcome, now);
    } else if (const auto* goodbye = std::get_if<wire::Goodbye>(&parts.message)) {
      parts.hear(*goodbye, now);
    } else if (parts.link == Parts::Link::joined) {
      parts.hear_in_play(now);
    }
  } catch (const std::exception& error) {
    parts.finish(ClientStatus::failed,
                 "cannot read what " + parts.options.address + " sent: " + error.what());
  }
}

void ClientSession::advance(Time now) {
  Parts& parts = *parts_;
  if (parts.link == Parts::Link::joined && now >= parts.liveness.dead_at()) {
    parts.lose_link(now, "the server stopped answering");
  } else if (parts.link == Parts::Link::greeting && now >= parts.greeting_expires) {
    parts.lose_link(now, "no answer");
  }
  if (now >= parts.give_up_at && active()) {
    parts.finish(ClientStatus::failed,
                 (parts.play ? "cannot reconnect to " : "cannot connect to ") +
                     parts.options.address + ": " + parts.last_fault);
  }
  if (parts.link == Parts::Link::joined) {
    parts.play->advance(now);
  }
  if (parts.link == Parts::Link::joined && now >= parts.next_ping()) {
    parts.outbox.put(wire::Ping{static_cast<std::uint64_t>(now.count())},
                     Connection::Delivery::latest);
    parts.liveness.pinged(now);
  }
}

ClientSession::Time ClientSession::next_deadline() const {
  const Parts& parts = *parts_;
  if (!active()) {
    return Time::max();
  }
  if (parts.link == Parts::Link::joined) {
    return std::min({parts.play->next_deadline(), parts.next_ping(), parts.liveness.dead_at()});
  }
  return std::min(parts.give_up_at, has_link() ? parts.greeting_expires : parts.retry_at);
}

std::vector<std::byte>& ClientSession::outbox() { return parts_->outbox.reliable; }
std::vector<std::byte>& ClientSession::lossy_outbox() { return parts_->outbox.latest; }

void ClientSession::send(const InputEvent& event, std::size_t player) {
  using Verb = InputEvent::Verb;
  LocalPlayer& local = parts_->player(player);
  if (!is_valid(event)) {
    reject("the event is not valid; a key goes down and up, and an axis takes a value");
  }
  if (event.names_action() && parts_->play &&
      match().bindings.find(Name::from_hash(event.target)) < 0) {
    reject("the game " + in_quotes(match().game) + " has no such action to set");
  }
  local.input.queue(event);
  const bool press = event.verb == Verb::down || (event.verb == Verb::set && event.x != 0);
  if (press && parts_->play && !local.pressed_seeing) {
    local.pressed_seeing = parts_->play->seen();
  }
}

void ClientSession::command(std::string_view text, std::size_t player) {
  LocalPlayer& local = parts_->player(player);
  if (text.empty() || text.size() > max_command_bytes || printable(text) != text) {
    reject("a command is one line of 1 to " + std::to_string(max_command_bytes) +
           " bytes of UTF-8");
  }
  if (local.commands.size() == max_queued_commands) {
    reject("at most " + std::to_string(max_queued_commands) + " commands can wait to be sent");
  }
  local.commands.emplace_back(text);
}

void ClientSession::leave() {
  for (LocalPlayer& local : parts_->players) {
    parts_->give_up(local, {});
  }
  parts_->finish(ClientStatus::ended, "this client has left");
}

void ClientSession::forfeit(std::string_view reason, std::size_t player) {
  parts_->give_up(parts_->player(player),
                  reason.empty() ? "gave up" : printable(reason, max_command_bytes));
  if (parts_->remaining_players().empty()) {
    parts_->finish(ClientStatus::ended, "this client has forfeited");
  }
}

bool ClientSession::awaiting_answer() const {
  return parts_->link == Parts::Link::joined && !result() && parts_->play->awaiting_answer();
}

void ClientSession::answer(Time now) {
  if (awaiting_answer()) {
    parts_->play->answer(now);
  }
}

ClientStatus ClientSession::status() const { return parts_->status; }
bool ClientSession::active() const { return parts_->active(); }
const std::string& ClientSession::problem() const { return parts_->problem; }
const JoinedMatch& ClientSession::match() const { return parts_->match; }
const std::optional<MatchResult>& ClientSession::result() const { return parts_->result; }
ClientStats& ClientSession::stats() { return parts_->stats; }
const Replica& ClientSession::replica() const { return parts_->replica(); }
std::span<const Pose> ClientSession::scene() { return parts_->scene(); }

ControlRotation ClientSession::aim(std::size_t player) const {
  const LocalPlayer& local = parts_->player(player);
  if (parts_->has_snapshot()) {
    return parts_->play->aim(local);
  }
  return replica().player(local.seat).value_or(PlayerView{}).aim;
}

}  // namespace reprise
