#include "viewer/run.hpp"

namespace reprise::viewer {
namespace {

class RecordedRun final : public Run {
 public:
  RecordedRun(const Source& source, const Progress& progress) : reader_(source) {
    for (; reader_.next(); ++ticks) {
      progress(ticks);
      mark_seat_changes(ticks);
      if (reader_.keyframe() != nullptr) {
        mark("keyframe", ticks);
      }
      if (!first_) {
        first_ = reader_.recorded_state();
        first_tick_ = ticks;
      }
    }
    ticks = first_ ? ticks : 0;
  }

  void seek(Tick tick, Sketch* /*sketch*/) override {
    if (reader_.ticks() != tick || !state_) {
      reader_.seek(tick);
      state_ = reader_.keyframe() != nullptr ? *reader_.keyframe() : first_;
      state_tick_ = reader_.keyframe() != nullptr ? std::max(reader_.ticks(), 1U) - 1 : first_tick_;
    }
    while (reader_.ticks() <= tick && reader_.next()) {
      if (reader_.ticks() <= tick && reader_.keyframe() == nullptr) {
        continue;
      }
      if (std::optional<StateImage> state = reader_.recorded_state()) {
        state_ = std::move(state);
        state_tick_ = reader_.ticks() - 1;
      }
    }
  }

  const ReplayHeader& header() const override { return reader_.header(); }
  const Description& description() const override { return header().description; }
  Maps maps() const override {
    Maps all;
    for (const Level& level : header().setup.levels) {
      if (level.map) {
        all.push_back(level.map);
      }
    }
    return all;
  }

  const TickRecord& record() const override { return reader_.record(); }
  TableView table(std::size_t index) const override {
    const TableImage& image = state_.value().tables[index];
    return {image.keys, image.rows};
  }
  std::uint64_t hash() const override { return hash_of(description(), state_.value()); }
  Tick state_tick() const override { return state_tick_; }

 private:
  ReplayReader reader_;
  std::optional<StateImage> first_;  ///< which also stands for the ticks before it
  Tick first_tick_ = 0;
  std::optional<StateImage> state_;
  Tick state_tick_ = 0;
};

}  // namespace

std::unique_ptr<Run> recorded_run(const Source& source, const Progress& progress) {
  return std::make_unique<RecordedRun>(source, progress);
}

}  // namespace reprise::viewer
