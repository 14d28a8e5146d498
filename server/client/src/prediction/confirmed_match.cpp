#include "prediction/confirmed_match.hpp"

#include "chunks/desync_report.hpp"
#include "packed/packed_state.hpp"
#include "packed/sent_records.hpp"
#include "reprise/game.hpp"

namespace reprise {
namespace {

constexpr Tick max_waiting_seconds = 10;
/// A batch is mostly three ticks. Of a longer one than this, a report has the last.
constexpr std::size_t max_trail = 32;

}  // namespace

ConfirmedMatch::ConfirmedMatch(const Game& game, const MatchSetup& setup, std::string match_id)
    : simulation_(game, setup), match_id_(std::move(match_id)), trail_(max_trail) {}

void ConfirmedMatch::take_keyframe(ByteView payload) {
  ByteReader reader(payload);
  const std::uint32_t hash = read_sent_hash(reader);
  StateImage image;
  unpack_state(reader.bytes(reader.left()), simulation_.description(), image);
  simulation_.load(image);
  if (sent_hash(simulation_.hash()) != hash) {
    reject("the server's keyframe has another hash in this client");
  }
  simulation_.save(agreed_);
  waiting_.clear();
  batches_.clear();
  has_state_ = true;
  wants_keyframe_ = false;
}

bool ConfirmedMatch::take_records(Tick first, Tick last_end, ByteView payload) {
  const Tick had = end();
  const auto room = max_waiting_seconds * static_cast<Tick>(simulation_.game().tick_rate);
  if (!has_state_ || first > had || last_end <= had || last_end - simulation_.ticks() > room) {
    return false;
  }
  ByteReader reader(payload);
  const std::uint32_t hash = read_sent_hash(reader);
  SentRecordUnpacker records(reader.bytes(reader.left()), last_end - first);
  TickRecord repeated;
  for (Tick tick = first; tick < last_end; ++tick) {
    records.next(tick < had ? repeated : waiting_.emplace_back());
  }
  records.close();
  batches_.push_back({last_end, hash});
  return true;
}

ConfirmedMatch::Outcome ConfirmedMatch::play_next(
    Tick ticks, const std::function<void(const TickRecord&)>& stepped) {
  if (wants_keyframe_ || batches_.empty() || batches_.front().end > ticks) {
    return Outcome::nothing_due;
  }
  const auto [last_end, hash] = batches_.front();
  const Tick first = simulation_.ticks();
  Tick played = 0;
  try {
    for (; first + played < last_end; ++played) {
      simulation_.step(waiting_[played]);
      simulation_.save(trail_[played % max_trail]);
      stepped(waiting_[played]);
    }
    if (sent_hash(simulation_.hash()) == hash) {
      std::swap(agreed_, trail_[(played - 1) % max_trail]);
      waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(played));
      batches_.pop_front();
      return Outcome::agreed;
    }
    fault_ = "its state after tick " + std::to_string(last_end - 1) + " was not the server's";
  } catch (const std::exception& error) {
    fault_ = "its game threw on tick " + std::to_string(first + played) + ": " + error.what();
  }
  write_report(first, played);
  simulation_.restore(agreed_);
  wants_keyframe_ = true;
  return Outcome::desynced;
}

void ConfirmedMatch::give_up() {
  waiting_.clear();
  batches_.clear();
  wants_keyframe_ = true;
}

void ConfirmedMatch::write_report(Tick first, Tick played) {
  const Game& game = simulation_.game();
  const Tick skipped = played - std::min<Tick>(played, max_trail);
  DesyncReport report{{game.name,
                       game.tick_rate,
                       simulation_.setup(),
                       game.bindings,
                       simulation_.description(),
                       {{"match_id", match_id_}, {"fault", fault_}}},
                      first + skipped};
  for (Tick at = skipped; at < played; ++at) {
    simulation_.restore(trail_[at % max_trail]);
    report.states.push_back(simulation_.image());
  }
  report_ = encode_desync_report(report);
}

}  // namespace reprise
