#include "matches/network_bot.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace reprise {

NetworkBot::NetworkBot(ClientOptions options, BrainChoice brain, const BotOptions& bot_options,
                       std::uint64_t seed, std::uint64_t variety)
    : brain_(std::move(brain)),
      bot_options_(bot_options),
      seed_(seed),
      variety_(variety),
      client_(driven(std::move(options))) {}

ClientOptions NetworkBot::driven(ClientOptions options) {
  brain_.player_name = options.players.at(0).name;
  options.predict = options.rollback.enabled;  // a brain reads no scene
  options.before_frame = [this](Tick tick) { before_frame(tick); };
  return options;
}

void NetworkBot::poll() {
  gathered_ = 0;
  client_.poll();
  gather_events();
  if (!bot_ && !client_.match().seats.empty()) {
    take_seat();
  }
  if (!bot_) {
    return;
  }
  if (client_.awaiting_answer() && bot_->playing() && !bot_->thinking()) {
    ask(client_.replica().tick() + 1);
  }
  if (holds_up_match() && client_.status() == ClientStatus::failed) {
    bot_->disqualify(client_.problem());  // the server's deadline came before ours
  } else if (holds_up_match()) {
    collect({});
  }
  give_up_seat_if_out();
}

void NetworkBot::take_seat() {
  const JoinedMatch& match = client_.match();
  // In step mode the seat alone picks the seed, as under `run`, and not the order of arrival.
  const std::uint64_t seed = seed_ + (match.step_mode ? 0 : variety_ << 32U);
  bot_.emplace(brain_,
               BrainContext{.game = match.game,
                            .tick_rate = match.tick_rate,
                            .bindings = match.bindings,
                            .seat = match.seats.front(),
                            .seed = brain_seed(seed, match.seats.front()),
                            .description = client_.replica().description()},
               bot_options_);
}

void NetworkBot::gather_events() {
  const std::span<const Client::Event> brought = client_.events();
  const auto fresh = brought.subspan(std::exchange(gathered_, brought.size()));
  events_.insert(events_.end(), fresh.begin(), fresh.end());
}

void NetworkBot::ask(Tick tick) {
  bot_->ask({client_.predicted(), tick, events_});
  events_.clear();
}

void NetworkBot::before_frame(Tick tick) {
  if (!bot_ || !bot_->playing() || client_.status() != ClientStatus::playing) {
    return;
  }
  // The tick goes back when a server resumes. A program gains nothing from one snapshot twice.
  const bool due =
      !asked_for_ || tick < *asked_for_ || tick - *asked_for_ >= bot_options_.decide_every;
  const bool has_news = !bot_->is_program() || client_.stats().snapshots != snapshots_shown_;
  if (due && has_news && !bot_->thinking()) {
    asked_for_ = tick;
    snapshots_shown_ = client_.stats().snapshots;
    gather_events();
    ask(tick);
  }
  collect({});
}

void NetworkBot::collect(Bot::Moment until) {
  const Decision* decision = bot_->answer(until);
  if (decision == nullptr) {
    return;
  }
  for (const std::string& command : decision->commands) {
    client_.command(command);
  }
  for (const std::string& command : decision->typed_commands) {
    client_.send_command(command);
  }
  for (const InputEvent& event : decision->events) {
    client_.send(event);
  }
  if (client_.awaiting_answer() && !decision->leave) {
    client_.answer();
  }
}

void NetworkBot::give_up_seat_if_out() {
  if (bot_->playing() || std::exchange(seat_given_up_, true)) {
    return;
  }
  if (bot_->forfeit()) {
    client_.forfeit(bot_->forfeit()->reason);
  } else {
    client_.leave();
  }
}

void NetworkBot::finish() {
  client_.leave();
  if (bot_) {
    bot_->finish(result(), events_);
  }
}

MatchResult NetworkBot::result() const {
  if (client_.result()) {
    return *client_.result();
  }
  MatchResult so_far;
  for (const PlayerView& player : client_.replica().players()) {
    const PlayerState& state = player.state;
    so_far.standings.push_back({state.index, player.seat, std::string(state.name.view()),
                                state.score, state.won, state.forfeited});
  }
  std::ranges::sort(so_far.standings, {}, [](const Standing& standing) {
    return std::tuple(standing.forfeited, !standing.won, -std::int64_t{standing.score},
                      standing.index);
  });
  return so_far;
}

}  // namespace reprise
