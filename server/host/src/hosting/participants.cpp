#include "hosting/participants.hpp"

#include <algorithm>
#include <cstdlib>

#include "json/state_json.hpp"

namespace reprise::hosting {

void Participants::Stay::identify(std::string_view recorded) {
  const User known = recorded_user(recorded);
  user = known.id.view();
  team = known.team;
}

Participants::Participants(const UnfinishedReplay& past) {
  std::map<std::pair<Tick, SeatId>, std::int32_t> scores;
  for (const chunk::Note& note : past.notes) {
    if (note.kind == chunk::Note::Kind::scored) {
      scores[{note.tick, note.seat}] =
          static_cast<std::int32_t>(std::strtol(note.text.c_str(), nullptr, 10));
    }
  }
  for (const ReplaySummary::Stay& recorded : past.players) {
    Stay stay{.seat = recorded.seat,
              .name = recorded.name,
              .joined = recorded.joined,
              .left = recorded.left,
              .forfeited = recorded.forfeited};
    stay.identify(recorded.user);
    if (!stay.left) {
      seated_[recorded.seat] = std::move(stay);
      continue;
    }
    if (const auto score = scores.find({*stay.left, stay.seat}); score != scores.end()) {
      stay.score = score->second;
    }
    add_leaver(std::move(stay));
  }
}

void Participants::follow(const TickRecord& record, Tick tick, const ScoreOf& score_of) {
  using Verb = SeatChange::Verb;
  for (const auto& [verb, seat, text] : record.changes) {
    if (verb == Verb::join) {
      seated_[seat] = {seat, text, tick};
    }
    const auto found = seated_.find(seat);
    if (found == seated_.end()) {
      continue;
    }
    Stay& stay = found->second;
    stay.forfeited |= verb == Verb::forfeit;
    stay.away = verb == Verb::stand_in || (stay.away && verb != Verb::take_back);
    if (verb == Verb::user) {
      stay.identify(text);
    } else if (verb == Verb::leave) {
      stay.left = tick;
      stay.score = stay.joined == tick ? std::nullopt : score_of(seat);
      add_leaver(std::move(seated_.extract(found).mapped()));
    }
  }
}

void Participants::add_leaver(Stay stay) {
  if (leavers_.size() == max_leavers) {
    leavers_.pop_front();
    ++forgotten_;
  }
  leavers_.push_back(std::move(stay));
}

std::vector<const Participants::Stay*> Participants::stays() const {
  std::vector<const Stay*> all;
  std::set<std::string_view> users;
  const auto add = [&](const Stay& stay) {
    if (stay.user.empty() || users.insert(stay.user).second) {
      all.push_back(&stay);
    }
  };
  for (const auto& [seat, stay] : seated_) {
    add(stay);
  }
  std::for_each(leavers_.rbegin(), leavers_.rend(), add);
  std::ranges::sort(all, {}, [](const Stay* stay) { return std::pair(stay->joined, stay->seat); });
  return all;
}

std::vector<std::string> Participants::absent(const Booking& booking) const {
  std::set<std::string_view> played;
  for (const Stay* stay : stays()) {
    played.insert(stay->user);
  }
  std::vector<std::string> users;
  for (const ExpectedUser& expected : booking.roster) {
    if (!played.contains(expected.user.id.view())) {
      users.emplace_back(expected.user.id.view());
    }
  }
  return users;
}

std::string Participants::report(const MatchLabel& label, const HostEvent& ended) const {
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("id", label.id).field("match", label.name).field("game", label.game);
  write_metadata(json, label.booking.metadata);
  json.field("ticks", ended.ticks).field("reason", ended.detail);
  if (ended.hash != 0) {
    write_result(json.field("hash", hash_text(ended.hash)).key("result"), ended.result);
  } else {
    json.key("hash").null().key("result").null();
  }

  json.key("players").begin_array();
  const std::vector<Standing>& standings = ended.result.standings;
  for (const Stay* stay : stays()) {
    const auto standing = std::ranges::find(standings, stay->seat, &Standing::seat);
    const bool stands = !stay->left && standing != standings.end();
    json.begin_object()
        .field("user", stay->user.empty() ? std::nullopt : std::optional(stay->user))
        .field("name", stay->name)
        .field("seat", stay->seat)
        .field("team", stay->team)
        .field("score", stands ? standing->score : stay->score)
        .field("won", stands && standing->won)
        .field("forfeited", stay->forfeited)
        .field("away", !stay->left && stay->away)
        .field("joined", stay->joined)
        .field("left", stay->left)
        .end_object();
  }
  json.end_array().key("absent").values(absent(label.booking));
  if (forgotten_ != 0) {
    json.field("more_players", forgotten_);
  }
  json.end_object();
  return text;
}

}  // namespace reprise::hosting
