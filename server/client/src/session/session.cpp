#include "session/session.hpp"

#include <algorithm>
#include <utility>

#include "replica/replica_tables.hpp"
#include "state/command_text.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

constexpr std::chrono::seconds stale_hello_time{10};
constexpr std::chrono::milliseconds first_retry{50};
constexpr std::chrono::milliseconds longest_retry{1'000};
/// How long the server may take over a ping or a reclaim before another link is tried.
constexpr std::chrono::seconds patience_with_retry{3};
constexpr std::chrono::seconds patience_without_retry{30};
constexpr std::chrono::milliseconds longest_poll_gap{1'000};
constexpr std::size_t max_unsaid_lines = 16;
constexpr std::chrono::seconds max_simulated_delay{10};

void check_rollback_options(const ClientOptions& options) {
  using namespace std::chrono_literals;
  const ClientOptions::Rollback& rollback = options.rollback;
  if (std::ranges::count(options.games, nullptr) != 0) {
    reject("one of the client's games is null");
  }
  if (rollback.enabled && options.games.empty()) {
    reject("to play by rollback, a client must be built with the game's code");
  }
  if (rollback.input_delay < 0s || rollback.input_delay > 1s) {
    reject("the input delay is from 0 to 1 second");
  }
  if (rollback.max_ahead < 0s || rollback.max_ahead > 2s) {
    reject("a client may run from 0 to 2 seconds ahead");
  }
}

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
  if (options.match.size() > max_name_bytes) {
    reject("a match's name is at most " + std::to_string(max_name_bytes) + " bytes long");
  }
  if (options.token.size() > wire::max_token_bytes) {
    reject("a token is at most " + std::to_string(wire::max_token_bytes) + " bytes long");
  }
  check_rollback_options(options);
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

ClientSession::ClientSession(ClientOptions options, Instant now)
    : options_(std::move(options)),
      retry_at_(now),
      retry_wait_(first_retry),
      give_up_at_(deadline_after(now, options_.connect_timeout)),
      advanced_at_(now) {
  check_options(options_);
  outbox_.lossy = options_.udp;
  players_.assign(options_.players.size(), LocalPlayer(match_.bindings));
}

std::size_t ClientSession::checked(std::size_t index) const {
  if (index >= players_.size()) {
    reject("this client has no player " + std::to_string(index));
  }
  return index;
}

std::vector<LocalPlayer*> ClientSession::remaining_players() {
  std::vector<LocalPlayer*> remaining;
  for (LocalPlayer& local : players_) {
    if (!local.gone) {
      remaining.push_back(&local);
    }
  }
  return remaining;
}

void ClientSession::finish(ClientStatus final_status, std::string why) {
  if (active()) {
    status_ = final_status;
    problem_ = std::move(why);
    link_ = Link::none;
    inbox_.cancel_predictions();
  }
}

void ClientSession::link_opened(Instant now) {
  wire::Hello hello{.match = play_ ? match_.name : options_.match, .token = options_.token};
  greeted_ = remaining_players();
  for (const LocalPlayer* local : greeted_) {
    const PlayerOptions& wish = options_.players[static_cast<std::size_t>(local - players_.data())];
    hello.seats.push_back(
        {wish.name, play_ ? local->seat : wish.seat.value_or(no_seat), local->secret});
  }
  if (options_.listen) {
    hello.listening = inbox_.position();
  }
  hello.rollback = options_.rollback.enabled;
  hello.maps = true;
  hello.brief = true;
  outbox_.clear();
  outbox_.put(hello);
  link_ = Link::greeting;
  // A first Hello is not given up on, since a second could take a second seat.
  greeting_expires_ = play_ ? now + patience_with_retry : Instant::max();
}

void ClientSession::lose_link(Instant now, std::string_view reason) {
  const Link lost = std::exchange(link_, Link::none);
  outbox_.clear();
  last_fault_ = reason;
  if (lost == Link::greeting && play_) {
    stale_hello_until_ = now + stale_hello_time;
  }
  if (result_) {
    finish(ClientStatus::ended, "the match is over");
  } else if (lost == Link::joined && !may_reconnect()) {
    finish(ClientStatus::failed, "lost the connection to " + options_.address + ": " + last_fault_);
  } else if (lost == Link::joined) {
    status_ = ClientStatus::reconnecting;
    give_up_at_ = deadline_after(now, options_.reconnect_timeout);
    retry_wait_ = first_retry;
  }
  retry_at_ = now + retry_wait_;
  retry_wait_ = std::min<Instant>(2 * retry_wait_, longest_retry);
}

void ClientSession::hear(wire::Welcome& welcome, Instant now) {
  if (link_ != Link::greeting || welcome.seats.size() != greeted_.size()) {
    malformed("a welcome came unasked, or with other seats");
  }
  if (play_ && !greeted_.empty() && welcome.match_id != match_id_) {
    finish(ClientStatus::failed, "the match " + in_quotes(match_.name) + " is gone");
    return;
  }
  stats_.reconnects += play_ ? 1 : 0;
  // A server that was patched may describe another state, which its events then follow.
  Replica empty(std::move(welcome.description));
  maps_.expect(welcome.maps);
  ReplicaWriter::set_maps(empty, maps_.maps());
  if (play_ && empty.description() == replica().description()) {
    last_replica_ = replica();
    const std::span<const Pose> poses = scene();
    last_scene_ = std::vector(poses.begin(), poses.end());
  } else {
    last_replica_ = empty;
    last_scene_.clear();
  }
  match_ = {welcome.match, welcome.game, welcome.tick_rate, welcome.step_mode, welcome.bindings};
  match_.engine_rules = welcome.engine_rules;
  for (std::size_t at = 0; at < greeted_.size(); ++at) {
    greeted_[at]->seat = welcome.seats[at].seat;
    greeted_[at]->secret = std::move(welcome.seats[at].secret);
    greeted_[at]->pressed_seeing.reset();
    greeted_[at]->input.rejoin(welcome.seats[at].received, welcome.epoch != epoch_);
    greeted_[at]->commands.rejoin(welcome.messages ? std::optional(welcome.seats[at].commands)
                                                   : std::nullopt);
  }
  for (const LocalPlayer& local : players_) {
    match_.seats.push_back(local.seat);
  }
  match_id_ = welcome.match_id;
  server_takes_chat_ = welcome.messages;
  epoch_ = welcome.epoch;
  snapshot_interval_ = welcome.snapshot_interval;
  seats_are_kept_ = !welcome.step_mode || welcome.grace_ms != 0;
  link_ = Link::joined;
  give_up_at_ = Instant::max();
  liveness_ = Liveness(
      now, std::chrono::milliseconds(welcome.silence_ms),
      may_reconnect() && !welcome.step_mode ? patience_with_retry : patience_without_retry);
  inbox_.hear(welcome, ReplicaWriter::shared_layout(empty));
  play_ =
      std::make_unique<Play>(PlayContext{options_, match_, stats_, outbox_, inbox_, desync_report_},
                             welcome, empty, greeted_);
  for (LocalPlayer* local : greeted_) {
    if (local->gone) {
      outbox_.put(wire::Leave{local->seat});
    }
  }
  if (welcome.maps.empty()) {
    play_->start_following();
  } else {
    fetch_maps();
  }
}

void ClientSession::fetch_maps() {
  if (maps_.is_complete()) {
    play_->start_following();
  }
  outbox_.put(maps_.next_request());
}

void ClientSession::hear(const wire::Goodbye& goodbye, Instant now) {
  using wire::Farewell;
  const Farewell code = goodbye.code;
  const std::string reason =
      goodbye.reason.empty() ? std::string(wire::name_of(code)) : goodbye.reason;
  // A Hello that was given up on may yet arrive, and take the seats from the one that followed.
  const bool by_itself = code == Farewell::replaced && now < stale_hello_until_;
  const bool passing = by_itself || code == Farewell::timed_out || code == Farewell::too_slow ||
                       code == Farewell::server_full;
  // A newcomer too waits for a server that is restarting.
  if (!play_ && code != Farewell::timed_out) {
    finish(ClientStatus::failed, options_.address + " refused: " + reason);
  } else if (passing) {
    lose_link(now, reason);
  } else {
    const bool orderly =
        code == Farewell::match_over || code == Farewell::left || code == Farewell::shutting_down;
    finish(orderly ? ClientStatus::ended : ClientStatus::failed, reason);
  }
  if (!active()) {
    farewell_ = code;
  }
}

void ClientSession::hear_in_play(Instant now) {
  if (const auto* snapshot = std::get_if<wire::Snapshot>(&message_)) {
    inbox_.hear_events(snapshot->events);
    play_->hear(*snapshot, now);
    if (has_snapshot()) {
      status_ = ClientStatus::playing;
    }
  } else if (const auto* events = std::get_if<wire::Events>(&message_)) {
    inbox_.hear_events(events->batch);
  } else if (const auto* part = std::get_if<wire::MapPart>(&message_)) {
    maps_.hear(*part);
    fetch_maps();
  } else if (const auto* receipt = std::get_if<wire::Receipt>(&message_)) {
    play_->hear(*receipt);
  } else if (auto* said = std::get_if<wire::Said>(&message_)) {
    inbox_.hear(std::move(*said));
  } else if (const auto* pong = std::get_if<wire::Pong>(&message_)) {
    play_->hear(*pong, now);
  } else if (const auto* pause = std::get_if<wire::Pause>(&message_)) {
    play_->hear(*pause, now);
  } else if (const auto* released = std::get_if<wire::Released>(&message_)) {
    play_->hear(*released);
  } else if (auto* ending = std::get_if<wire::Result>(&message_)) {
    result_ = std::move(ending->result);
    play_->finish(now);
  }
}

void ClientSession::check_rollback() {
  if (const ClientOptions::Rollback& wish = options_.rollback;
      wish.enabled && !wish.fall_back && link_ == Link::joined && maps_.is_complete() &&
      !match_.rollback) {
    for (LocalPlayer& local : players_) {
      give_up(local, {});
    }
    finish(ClientStatus::failed, match_.prediction_problem);
  }
}

const World* ClientSession::predicted_world() const {
  const auto prediction = has_snapshot() ? play_->follower().prediction() : std::nullopt;
  return prediction && prediction->whole ? &prediction->simulation.world() : confirmed_world();
}

void ClientSession::give_up(LocalPlayer& local, const std::string& forfeit) {
  if (!local.gone && link_ == Link::joined) {
    send_chat();
    play_->give_up(local, forfeit);
  }
  local.gone = true;
}

Instant ClientSession::next_ping() const {
  using Need = Liveness::Need;
  if (play_->wants_pong() || !play_->sending_frames()) {
    return liveness_.next_ping(play_->wants_pong() ? Need::synchronise : Need::keep_alive);
  }
  constexpr std::chrono::milliseconds patience_for_frame{100};
  return liveness_.next_ping(Need::measure) +
         (play_->is_heard_soon() ? Instant() : patience_for_frame);
}

bool ClientSession::wants_link(Instant now) const {
  return active() && !has_link() && now >= retry_at_;
}

void ClientSession::link_lost(Instant now, std::string_view reason) {
  if (active()) {
    lose_link(now, reason);
  }
}

void ClientSession::receive(std::span<const std::byte> message, Instant now) {
  if (!has_link()) {
    return;
  }
  try {
    wire::decode(message, message_);
    liveness_.heard(now);
    if (auto* welcome = std::get_if<wire::Welcome>(&message_)) {
      hear(*welcome, now);
    } else if (const auto* goodbye = std::get_if<wire::Goodbye>(&message_)) {
      hear(*goodbye, now);
    } else if (link_ == Link::joined) {
      hear_in_play(now);
    } else if (auto* missed = std::get_if<wire::Result>(&message_); missed != nullptr && play_) {
      result_ = std::move(missed->result);
    }
    check_rollback();
  } catch (const std::exception& error) {
    fail_to_read(error.what());
  }
}

void ClientSession::fail_to_read(std::string_view why) {
  unreadable_ = unreadable_ || active();
  finish(ClientStatus::failed,
         "cannot read what " + options_.address + " sent: " + std::string(why));
}

void ClientSession::reclaim(std::size_t player, wire::Secret secret) {
  players_[checked(player)].secret = std::move(secret);
}

void ClientSession::advance(Instant now) {
  // A program that stalls, as while it loads, has not used that time to try.
  if (const Instant gap = now - std::exchange(advanced_at_, now);
      gap > longest_poll_gap && give_up_at_ != Instant::max()) {
    give_up_at_ += gap - longest_poll_gap;
  }
  if (link_ == Link::joined && now >= liveness_.dead_at()) {
    lose_link(now, "the server stopped answering");
  } else if (link_ == Link::greeting && now >= greeting_expires_) {
    lose_link(now, "no answer");
  }
  if (now >= give_up_at_ && active()) {
    finish(ClientStatus::failed, (play_ ? "cannot reconnect to " : "cannot connect to ") +
                                     options_.address + ": " + last_fault_);
  }
  if (link_ == Link::joined) {
    play_->advance(now);
    check_rollback();
  }
  if (link_ == Link::joined) {
    send_chat();
  }
  if (link_ == Link::joined && now >= next_ping()) {
    outbox_.put(wire::Ping{static_cast<std::uint64_t>(now.count())}, Connection::Delivery::latest);
    liveness_.pinged(now);
  }
}

Instant ClientSession::next_deadline() const {
  if (!active()) {
    return Instant::max();
  }
  if (link_ == Link::joined && !unsaid_.empty()) {
    return Instant::zero();
  }
  if (link_ == Link::joined) {
    return std::min({play_->next_deadline(), next_ping(), liveness_.dead_at()});
  }
  return std::min({give_up_at_, has_link() ? greeting_expires_ : retry_at_,
                   advanced_at_ + (longest_poll_gap / 2)});
}

void ClientSession::send(const InputEvent& event, std::size_t player) {
  using Verb = InputEvent::Verb;
  LocalPlayer& local = players_[checked(player)];
  if (!is_valid(event)) {
    reject("the event is not valid; a key goes down and up, and an axis takes a value");
  }
  if (event.names_action() && play_ && match().bindings.find(Name::from_hash(event.target)) < 0) {
    reject("the game " + in_quotes(match().game) + " has no such action to set");
  }
  local.input.queue(event);
  const bool press = event.verb == Verb::down || (event.verb == Verb::set && event.x != 0);
  if (press && play_ && !local.pressed_seeing) {
    local.pressed_seeing = play_->seen();
  }
}

void ClientSession::command(std::string_view text, std::size_t player) {
  LocalPlayer& local = players_[checked(player)];
  if (text.empty() || text.size() > max_command_bytes || printable(text) != text) {
    reject("a command is one line of 1 to " + std::to_string(max_command_bytes) +
           " bytes of UTF-8");
  }
  local.commands.queue(std::string(text), false);
}

void ClientSession::send_command(std::string_view text, std::size_t player) {
  LocalPlayer& local = players_[checked(player)];
  if (!play_) {
    reject("a typed command cannot be checked until the server has let this client in");
  }
  local.commands.queue(checked_command(replica().description(), text), true);
}

void ClientSession::say(std::string_view text, Client::ChatTo to, std::size_t player) {
  if (text.empty() || text.size() > wire::max_chat_bytes || printable(text) != text) {
    reject("chat is one line of 1 to " + std::to_string(wire::max_chat_bytes) + " bytes of UTF-8");
  }
  if (unsaid_.size() == max_unsaid_lines) {
    reject("at most " + std::to_string(max_unsaid_lines) + " lines of chat can wait to be sent");
  }
  unsaid_.emplace_back(checked(player),
                       wire::Chat{.text = std::string(text), .team = to == Client::ChatTo::team});
}

void ClientSession::send_chat() {
  for (auto& [player, chat] : std::exchange(unsaid_, {})) {
    chat.seat = players_[player].seat;
    if (!server_takes_chat_) {
      inbox_.hear(wire::Said{chat.seat, options_.players[player].name, chat.text, chat.team,
                             replica().tick(), "this server is too old for chat"});
    } else if (!players_[player].gone) {
      outbox_.put(chat);
    }
  }
}

void ClientSession::leave() {
  for (LocalPlayer& local : players_) {
    give_up(local, {});
  }
  finish(ClientStatus::ended, "this client has left");
}

void ClientSession::forfeit(std::string_view reason, std::size_t player) {
  give_up(players_[checked(player)],
          reason.empty() ? "gave up" : printable(reason, max_command_bytes));
  if (remaining_players().empty()) {
    finish(ClientStatus::ended, "this client has forfeited");
  }
}

bool ClientSession::awaiting_answer() const {
  return link_ == Link::joined && !result() && play_->awaiting_answer();
}

void ClientSession::answer(Instant now) {
  if (awaiting_answer()) {
    play_->answer(now);
  }
}

ControlRotation ClientSession::aim(std::size_t player) const {
  const LocalPlayer& local = players_[checked(player)];
  if (has_snapshot()) {
    return play_->aim(local);
  }
  return replica().player(local.seat).value_or(PlayerView{}).aim;
}

}  // namespace reprise
