#include "commands/explore/finding.hpp"

#include <algorithm>
#include <filesystem>

#include "editing/shrink.hpp"
#include "file/writer.hpp"
#include "process/child_process.hpp"

namespace reprise::cli {
namespace {

using exploring::Failure;

constexpr std::string_view finding_label = "explore.finding";
constexpr std::string_view unproved_label = "explore.unproved";

struct OutOfTime {};

using TickFeed = std::function<void(const Simulation& simulation, TickRecord& record)>;

TickFeed feed_of(const Script& script) {
  return [&script](const Simulation& simulation, TickRecord& record) {
    record.clear();
    script.append_to(record, simulation.ticks());
  };
}

TickFeed feed_of(const exploring::Origins& origins, const exploring::Trail& trail) {
  auto input = std::make_shared<std::optional<exploring::LegInput>>();
  return [&origins, &trail, input, leg = trail.legs.begin()](const Simulation& simulation,
                                                             TickRecord& record) mutable {
    if (simulation.ticks() == leg->until) {
      ++leg;
      input->reset();
    }
    if (!*input) {
      input->emplace(origins, trail.origin, *leg, simulation);
    }
    (*input)->next(simulation, record);
  };
}

/// Whether two scripts have the same input before a tick.
bool begin_alike(const Script& first, const Script& second, Tick end) {
  const auto before_end = [end](const Script& script) {
    return std::span(script.entries.begin(),
                     std::ranges::lower_bound(script.entries, end, {}, &Script::Entry::tick));
  };
  return std::ranges::equal(before_end(first), before_end(second),
                            [](const Script::Entry& a, const Script::Entry& b) {
                              return a.tick == b.tick && a.what == b.what;
                            });
}

/// Plays and records input for one origin's match, each time in a new process.
class Retrial {
 public:
  Retrial(const exploring::Origins& origins, std::size_t origin)
      : origins_(&origins), origin_(origin) {}

  /// How the script fails, if it does so as `wanted` did.
  std::optional<Failure> fails_like(const Failure& wanted, const Script& script,
                                    double timeout) const {
    const WorkerResult result = run_worker(timeout, [&](Pulse& pulse) {
      Simulation simulation = origins_->begin(origin_);
      Watch watch(simulation.game(), origins_->labels);
      const TickFeed feed = feed_of(script);
      Bytes packed;
      for (TickRecord record;
           packed.empty() && simulation.ticks() < script.ticks && !simulation.over();) {
        pulse.beat(simulation.ticks());
        feed(simulation, record);
        if (const std::optional<Failure> failure =
                exploring::play_tick(simulation, record, watch)) {
          ByteWriter out(packed);
          failure->pack(out);
        }
      }
      return std::string(text_of(packed));
    });
    ByteReader in(bytes_of(result.output));
    if (in.done() && !result.tick) {
      return std::nullopt;
    }
    Failure failure = in.done() ? failure_of(result) : Failure::unpack(in);
    return failure.signature() == wanted.signature() ? std::optional(failure) : std::nullopt;
  }

  /// A tick that throws or dies is not played, but stored as the one on which the match failed.
  bool record(const TickFeed& feed, const Failure& failure, bool proved, const std::string& path,
              double timeout) const {
    Metadata labels = origins_->labels;
    labels.emplace(proved ? finding_label : unproved_label, failure.message.substr(0, 1000));
    const auto work = [&](Pulse& pulse) {
      Simulation simulation = origins_->begin(origin_);
      Bytes replay;
      ReplayWriter writer(simulation, [&](ByteView bytes) { ByteWriter(replay).bytes(bytes); },
                          {.metadata = labels});
      for (TickRecord record; simulation.ticks() <= failure.tick && !simulation.over();) {
        pulse.beat(simulation.ticks());
        feed(simulation, record);
        if (simulation.ticks() == failure.tick && failure.kind != Failure::Kind::broke) {
          writer.finish(Fault{failure.message, record});
          break;
        }
        writer.step(simulation, record);
      }
      writer.finish(simulation);
      pulse.rest();
      OutputFile file(path, OutputFile::Mode::atomic);
      file.write(replay);
      file.close();
      return std::string();
    };
    return run_worker(timeout, work).death.empty();
  }

 private:
  const exploring::Origins* origins_;
  std::size_t origin_;
};

}  // namespace

Failure failure_of(const WorkerResult& death) {
  return {death.hung ? Failure::Kind::hung : Failure::Kind::crashed, "game code " + death.death,
          death.tick.value_or(0)};
}

bool Finding::write_replay(const exploring::Origins& origins, const exploring::Trail& trail,
                           double timeout) const {
  return Retrial(origins, origin).record(feed_of(origins, trail), failure, false, replay, timeout);
}

void Finding::shrink_replay(const exploring::Origins& origins, double timeout,
                            double seconds) const {
  // Each try that hangs costs all of its timeout, so the smallest is proved again in full.
  const double hasty = failure.kind == Failure::Kind::hung ? std::min(timeout, 0.2) : timeout;
  const Retrial retrial(origins, origin);
  ReplayReader reader(Source::file(replay));
  Script best = input_of(reader);
  const auto keep_best = [&] {
    const std::optional<Failure> again = retrial.fails_like(failure, best, timeout);
    return again && retrial.record(feed_of(best), *again, true, replay, timeout);
  };
  if (!keep_best()) {
    return;
  }
  Tick fails_on = best.ticks - 1;
  const Deadline deadline = seconds_from_now(seconds);
  try {
    shrink(best, [&](const Script& candidate) {
      if (Deadline::clock::now() > deadline) {
        throw OutOfTime();
      }
      // The best so far tells how any piece of its beginning plays.
      if (begin_alike(candidate, best, std::min(candidate.ticks, fails_on + 1))) {
        return candidate.ticks > fails_on;
      }
      const std::optional<Failure> again = retrial.fails_like(failure, candidate, hasty);
      fails_on = again ? again->tick : fails_on;
      return again.has_value();
    });
  } catch (const OutOfTime&) {  // NOLINT(bugprone-empty-catch): the smallest so far will do
  }
  keep_best();
}

void Finding::read_replay() {
  if (std::error_code error; std::filesystem::file_size(replay, error) == 0 || error) {
    std::filesystem::remove(std::exchange(replay, {}), error);
    return;
  }
  ReplayReader reader(Source::file(replay));
  const Script script = input_of(reader);
  const Metadata& labels = reader.header().metadata;
  const auto proved = labels.find(finding_label);
  reproduces = proved != labels.end();
  failure.message = reproduces ? proved->second : failure.message;
  failure.tick = script.ticks - 1;
  input_lines = script.entries.size();
}

}  // namespace reprise::cli
