#include "live_client.hpp"

#include "calls.hpp"
#include "platform.hpp"

namespace reprise::c_api {

static_assert(REPRISE_MAX_PLAYERS == wire::max_seats_per_connection);
static_assert(REPRISE_FAILED == static_cast<int>(ClientStatus::failed));

LiveClient::LiveClient(const Options& options)
    : Source(false),
      own_link_(options.own_link ? std::optional(OwnLink()) : std::nullopt),
      core_{options.client, own_link_ ? own_link_->dial() : system_dial(options.client), now()} {
  for (std::size_t player = 0; player < options.secrets.size(); ++player) {
    session().reclaim(player, options.secrets[player]);
    inputs_.emplace_back(session(), player);
  }
  state_changed();
}

LiveClient::~LiveClient() {
  guarded(REPRISE_ERROR_SYSTEM, [this] { core_.abandon(now()); });
}

Instant LiveClient::now() const { return own_link_ ? own_link_->now() : system_time(); }

reprise_code LiveClient::poll() {
  moved_on();
  try {
    const std::uint64_t guesses = session().guesses();
    const bool changed = core_.poll(now()) || guesses != session().guesses();
    const bool joined = joins_ != session().joins();
    if (joined) {
      note_welcome();
    }
    if (joined || changed) {
      prepare_to_read(session().replica());
      state_changed();
    }
  } catch (const std::exception& error) {
    session().fail_to_read(error.what());
    flush();
  }
  if (session().status() != ClientStatus::failed) {
    return REPRISE_OK;
  }
  return report(session().unreadable() ? REPRISE_ERROR_PROTOCOL : REPRISE_ERROR_CONNECTION,
                session().problem());
}

void LiveClient::use_confirmed(bool confirmed) {
  if (std::exchange(reads_confirmed_, confirmed) != confirmed) {
    learn_players();
  }
}

void LiveClient::answer() {
  session().answer(now());
  flush();
}

void LiveClient::note_welcome() {
  const JoinedMatch& match = session().match();
  joins_ = session().joins();
  claims_.clear();
  for (std::size_t player = 0; player < match.seats.size(); ++player) {
    claims_.push_back(spell_claim(match.seats[player], session().secret(player)));
  }
  controls_.assign(match.bindings.actions().size(), {});
  for (const auto& [control, travel, action] : match.bindings.bindings()) {
    constexpr std::array halves{"", "+", "-"};
    std::string& list = controls_[action];
    list += (list.empty() ? "" : " ") + std::string(name_of(control)) +
            halves.at(static_cast<std::size_t>(travel));
  }
}

OwnLink& LiveClient::own_link() {
  if (!own_link_) {
    refuse(REPRISE_ERROR_STATE, "this client was not opened with REPRISE_OWN_LINK");
  }
  return *own_link_;
}

void LiveClient::need_sockets() const {
  if (own_link_) {
    refuse(REPRISE_ERROR_STATE, "a client with REPRISE_OWN_LINK is polled with reprise_link_poll");
  }
}

void LiveClient::need_match() const {
  if (joins_ == 0) {
    refuse(REPRISE_ERROR_STATE, "the game is not known until the server has let this client in");
  }
}

void LiveClient::need_present(std::uint32_t player) {
  item_at(inputs_, player, "player");
  if (!session().is_present(player)) {
    refuse(REPRISE_ERROR_STATE, "that player is no longer in the match");
  }
}

DeviceInput& LiveClient::input(std::uint32_t player) {
  item_at(inputs_, player, "player");
  return inputs_[player];
}

std::optional<reprise_seat> LiveClient::seat(std::uint32_t player) {
  item_at(inputs_, player, "player");
  if (player >= claims_.size()) {
    return std::nullopt;
  }
  const SeatId number = session().match().seats[player];
  const PlayerView view = replica().player(number).value_or(PlayerView{});
  const ControlRotation aim = session().aim(player);
  const auto [x, y, width, height] = core_.viewport(player);
  return reprise_seat{.seat = number,
                      .claim = claims_[player].c_str(),
                      .controller = view.controller.value,
                      .pawn = view.pawn.value,
                      .yaw = degrees(aim.yaw),
                      .pitch = degrees(aim.pitch),
                      .viewport = {to_float(x), to_float(y), to_float(width), to_float(height)},
                      .commands_waiting = static_cast<std::uint32_t>(
                          session().is_present(player) ? session().commands_waiting(player) : 0)};
}

reprise_action LiveClient::action(std::uint32_t index) const {
  const std::string& controls = item_at(controls_, index, "action");
  const std::span<const ActionInfo> actions = core_.session.match().bindings.actions();
  const ActionInfo& action = item_at(actions, index, "action");
  return {.analog = action.resolution == Resolution::analog,
          .name = action.name.c_str(),
          .controls = controls.c_str()};
}

reprise_info LiveClient::info() {
  const ClientSession& session = core_.session;
  const JoinedMatch& match = session.match();
  const std::optional<MatchResult>& result = session.result();
  reprise_info info = Source::info();
  info.status = static_cast<std::int32_t>(session.status());
  info.problem = session.problem().c_str();
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the names are literals
  info.farewell = session.farewell() ? wire::name_of(*session.farewell()).data() : "";
  info.match = match.name.c_str();
  info.game = match.game.c_str();
  info.touch_layout = match.bindings.touch_layout().c_str();
  info.joins = joins_;
  info.tick = core_.session.stats().snapshots == 0 ? -1 : info.tick;
  info.tick_rate = static_cast<std::uint32_t>(match.tick_rate);
  info.snapshot_interval = static_cast<std::uint32_t>(session.snapshot_interval());
  info.step_mode = match.step_mode;
  info.awaiting_answer = session.awaiting_answer();
  info.paused = session.paused();
  info.has_result = result.has_value();
  info.finished = result && result->finished;
  info.seat_count = count_of(claims_);
  info.action_count = count_of(controls_);
  info.event_count = count_of(core_.events());
  info.chat_count = count_of(core_.chat());
  info.standing_count = result ? count_of(result->standings) : 0;
  info.rollback = match.rollback;
  info.prediction_problem = match.prediction_problem.c_str();
  return info;
}

}  // namespace reprise::c_api
