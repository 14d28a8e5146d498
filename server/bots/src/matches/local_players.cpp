#include "matches/local_players.hpp"

#include <algorithm>

#include "file/writer.hpp"
#include "io/quantities.hpp"
#include "platform/profile.hpp"
#include "reprise/game.hpp"

namespace reprise {
namespace {

std::vector<SeatId> seats_for_brains(const Simulation& simulation, const LocalPlan& plan) {
  std::vector<bool> barred(max_seats);
  const auto bar = [&barred](SeatId seat) {
    if (seat < barred.size()) {
      barred[seat] = true;
    }
  };
  std::ranges::for_each(plan.others_seats, bar);
  if (plan.script) {
    for (const Script::Entry& entry : plan.script->entries) {
      bar(entry.seat());
    }
  }
  for (const Standing& standing : simulation.result().standings) {
    bar(standing.forfeited ? standing.seat.value_or(no_seat) : no_seat);
  }

  std::vector<SeatId> seats;
  for (const bool taken : {true, false}) {
    for (int number = 0; number < simulation.seat_count(); ++number) {
      const auto seat = static_cast<SeatId>(number);
      if (!barred[seat] && simulation.seat_taken(seat) == taken) {
        seats.push_back(seat);
      }
    }
  }
  return seats;
}

}  // namespace

LocalPlayers::LocalPlayers(Simulation& simulation, LocalPlan plan)
    : simulation_(&simulation),
      plan_(std::move(plan)),
      events_(simulation),
      first_(simulation.ticks()) {
  seat_brains();
}

void LocalPlayers::seat_brains() {
  const std::vector<SeatId> seats = seats_for_brains(*simulation_, plan_);
  if (seats.size() < plan_.brains.size()) {
    reject("cannot seat " + counted(plan_.brains.size(), "brain") + " with " +
           counted(seats.size(), "seat") + " to spare; try --set seats=N");
  }
  const Game& game = simulation_->game();
  players_.reserve(plan_.brains.size());
  for (const BrainChoice& choice : plan_.brains) {
    const SeatId seat = seats[players_.size()];
    BrainContext context{.game = game.name,
                         .tick_rate = game.tick_rate,
                         .bindings = game.bindings,
                         .seat = seat,
                         .seed = brain_seed(simulation_->setup().seed, seat),
                         .description = simulation_->description()};
    Player& player = players_.emplace_back(
        Player{Bot(choice, std::move(context), plan_.bots), LocalFeed(*simulation_, {seat})});
    if (!simulation_->seat_taken(seat)) {
      arrivals_.changes.push_back({SeatChange::Verb::join, seat, choice.player_name});
      continue;
    }
    arrivals_.events.push_back({seat, InputEvent::release()});
    if (const auto view = player.feed.update().player(seat); view && view->away) {
      arrivals_.changes.push_back({SeatChange::Verb::take_back, seat, ""});
    }
  }
}

Tick LocalPlayers::length() const {
  if (plan_.ticks) {
    return *plan_.ticks;
  }
  if (plan_.script) {
    return plan_.script->ticks;
  }
  const auto scripted = [](const Player& player) { return player.bot.script_ticks().has_value(); };
  if (players_.empty() || !std::ranges::all_of(players_, scripted)) {
    return first_ + static_cast<Tick>(longest_seconds * simulation_->game().tick_rate);
  }
  Tick longest = 2;  // the join, and one decision
  for (const Player& player : players_) {
    longest = std::max(longest, *player.bot.script_ticks());
  }
  return first_ + longest;
}

void LocalPlayers::play(ReplayWriter* writer, const std::function<bool()>& go_on) {
  const auto step = [this, writer](const TickRecord& record) {
    if (writer != nullptr) {
      writer->step(*simulation_, record);
    } else {
      simulation_->step(record);
    }
  };
  const auto pacing = hosting::Pacing::flat_out(first_, plan_.bots.decide_every);
  hosting::TickLoop loop(*simulation_, *pacing, *this, step, length());
  while (!loop.over() && go_on()) {
    loop.play_next();
    if (deserted()) {
      loop.stop();
    }
  }
  reached_end_ = loop.over();
}

void LocalPlayers::collect(TickRecord& record, bool their_turn) {
  const Tick tick = simulation_->ticks();
  if (tick == first_) {
    record = arrivals_;
  }
  if (plan_.script) {
    plan_.script->append_to(record, tick);
  }
  if (their_turn && tick != first_) {
    collect_decisions(record);
  }
}

void LocalPlayers::after_tick() {
  if (players_.empty()) {
    return;
  }
  events_.update();
  for (Player& player : players_) {
    if (player.bot.playing()) {
      events_.append_for(player.bot.seat(), player.events);
    }
  }
}

bool LocalPlayers::deserted() const {
  return !plan_.ticks && !plan_.script && simulation_->setup().bots == 0 && !players_.empty() &&
         std::ranges::none_of(players_, [](const Player& player) { return player.bot.playing(); });
}

void LocalPlayers::collect_decisions(TickRecord& record) {
  const Profile::Lap lap("brains");
  const auto note_forfeit = [this](const Bot& bot) {
    if (bot.forfeit()) {
      forfeits_.push_back(*bot.forfeit());
    }
  };
  const std::size_t known_forfeits = forfeits_.size();
  for (Player& player : players_) {
    if (player.bot.playing()) {
      player.bot.ask({player.feed.update(), simulation_->ticks(), player.events});
      player.events.clear();
      note_forfeit(player.bot);
    }
  }
  for (Player& player : players_) {
    if (!player.bot.thinking()) {
      continue;
    }
    const SeatId seat = player.bot.seat();
    const Decision* decision = player.bot.answer(Bot::Moment::max());
    if (decision == nullptr) {
      note_forfeit(player.bot);
      continue;
    }
    for (const InputEvent& event : decision->events) {
      record.events.push_back({seat, event});
    }
    for (const std::string& command : decision->commands) {
      record.changes.push_back({SeatChange::Verb::command, seat, command});
    }
    for (const std::string& command : decision->typed_commands) {
      record.changes.push_back({SeatChange::Verb::send, seat, command});
    }
    if (decision->leave) {
      record.changes.push_back({SeatChange::Verb::leave, seat, ""});
    }
  }
  for (const Forfeit& forfeit : std::span(forfeits_).subspan(known_forfeits)) {
    record.changes.push_back({SeatChange::Verb::forfeit, forfeit.seat, forfeit.reason});
  }
}

void LocalPlayers::finish(ReplayWriter* writer) {
  if (writer != nullptr) {
    writer->finish(*simulation_);
  }
  const MatchResult result = simulation_->result();
  for (Player& player : players_) {
    player.bot.finish(result, player.events);
  }
}

}  // namespace reprise
