#include "hosting/recorder.hpp"

#include <utility>

#include "hosting/requests.hpp"

namespace reprise::hosting {

std::unique_ptr<Recording> open_recording(Context& context, const MatchLabel& label,
                                          std::optional<std::uint64_t> keep) {
  Storage& storage = *context.environment.storage;
  const HostEvent failure{.kind = HostEvent::Kind::recorder_failed,
                          .match = label.name,
                          .replay = storage.path(label.id)};
  return storage.open(
      label.id, keep,
      {.on_written = [&context,
                      thread = label.thread] { context.environment.request_wake(thread); },
       .on_failure =
           [&context, failure](const std::string& why) {
             HostEvent event = failure;
             event.detail = why;
             context.metrics.recorder_errors.add();
             context.report(event);
           }});
}

void keep_match_files(const Context& context, Recording& recording, const MatchLabel& label,
                      const HostEvent& ended) {
  if (context.config.keeps_results) {
    recording.keep(MatchFile::result, ended.report);
  }
  if (const RequestMark& mark = label.booking.request; !mark.key.empty()) {
    const ServedRequest served{mark, label.name, label.id, context.environment.unix_time()};
    recording.keep(MatchFile::request, served.as_json());
  }
}

void close_and_report(Context& context, Recording& recording, Recording::Ending ending,
                      HostEvent last, const std::function<void()>& then) {
  recording.close(ending, [&context, event = std::move(last), then](bool file_exists) mutable {
    event.replay = file_exists ? event.replay : "";
    context.report(event);
    then();
  });
}

Recorder::Recorder(Context& context, const MatchLabel& label, Simulation& simulation,
                   const Metadata& metadata, const UnfinishedReplay* past)
    : context_(context),
      label_(label),
      simulation_(simulation),
      reporter_(label.id, label.name, simulation.ticks()) {
  if (context.environment.storage == nullptr) {
    return;
  }
  // The file is opened by its first bytes, so a match that cannot be recorded leaves none.
  const ReplaySink sink = [this](ByteView bytes) {
    if (!recording_) {
      recording_ = open_recording(context_, label_, std::nullopt);
    }
    held_back_ ? ByteWriter(*held_back_).bytes(bytes) : append(bytes);
  };
  if (past != nullptr) {
    writer_.emplace(simulation, past->point, sink,
                    WriterOptions{.live = true, .recorded = &past->header.description});
    recording_ = open_recording(context, label, past->point.bytes);
  } else {
    writer_.emplace(simulation, sink, WriterOptions{.live = true, .metadata = metadata});
  }
}

void Recorder::append(ByteView bytes) {
  if (!bytes.empty()) {
    context_.metrics.recorded_bytes.add(bytes.size());
    appended_ += bytes.size();
    recording_->append(bytes);
  }
}

Activity::Scope Recorder::enter() {
  for (const std::uint64_t bytes = written();
       !unwritten_.empty() && unwritten_.front().bytes <= bytes; unwritten_.pop_front()) {
    reporter_.forget_before(unwritten_.front().ticks);
  }
  if (!writer_) {
    reporter_.forget_before(simulation_.ticks());
  }
  return reporter_.enter(context_.environment.activity());
}

void Recorder::step(const TickRecord& record) {
  reporter_.begin_tick(record);
  if (writer_) {
    held_back_.emplace();
    writer_->step(simulation_, record);
    append(*std::exchange(held_back_, std::nullopt));
    mark();
  } else {
    simulation_.step(record);
  }
  reporter_.end_tick(writer_ ? writer_->hash() : 0);
}

void Recorder::mark() {
  if (std::exchange(marked_, appended_) != appended_) {
    unwritten_.push_back({appended_, writer_->written().ticks});
  }
}

void Recorder::note(chunk::Note note) {
  note.tick = simulation_.ticks();
  note_for(note);
}

void Recorder::note_for(const chunk::Note& note) {
  if (writer_) {
    writer_->note(note);
  }
}

void Recorder::keep_match_files(const HostEvent& ended) {
  if (recording_) {
    hosting::keep_match_files(context_, *recording_, label_, ended);
  }
}

std::uint64_t Recorder::flush() {
  if (writer_) {
    writer_->flush();
    mark();
  }
  return appended_;
}

void Recorder::finish() {
  if (writer_) {
    writer_->finish(simulation_);
  }
}

void Recorder::finish_with_error(const std::string& why) {
  if (writer_) {
    append(std::exchange(held_back_, std::nullopt).value_or(Bytes()));
    writer_->finish(Fault{.message = why, .in_visible = true});
  }
}

void Recorder::close(Recording::Ending ending, HostEvent last, const std::function<void()>& then) {
  if (!recording_) {
    context_.report(last);
    then();
    return;
  }
  last.replay = path();
  close_and_report(context_, *recording_, ending, std::move(last), then);
}

std::string Recorder::path() const {
  return recording_ ? context_.environment.storage->path(label_.id) : std::string();
}

}  // namespace reprise::hosting
