#include "hosting/recorder.hpp"

#include <charconv>

namespace reprise::hosting {

Metadata ResumeFacts::as_metadata(const std::string& id) const {
  Metadata metadata{{"match", name}, {"match_id", id}, {"join", by_name_only ? "name" : "any"}};
  if (tick_limit) {
    metadata["tick_limit"] = std::to_string(*tick_limit);
  }
  return metadata;
}

std::optional<ResumeFacts> ResumeFacts::from(const Metadata& metadata) {
  const auto text = [&metadata](std::string_view key) {
    const auto found = metadata.find(key);
    return found == metadata.end() ? std::string() : found->second;
  };
  if (!name_problem(text("match")).empty()) {
    return std::nullopt;
  }
  ResumeFacts facts{text("match"), text("join") == "name"};
  const std::string limit = text("tick_limit");
  if (Tick ticks = 0;
      std::from_chars(limit.data(), limit.data() + limit.size(), ticks).ec == std::errc()) {
    facts.tick_limit = ticks;
  }
  return facts;
}

Recorder::Recorder(Context& context, const MatchLabel& label, Simulation& simulation,
                   std::optional<Tick> tick_limit, std::optional<AppendPoint> point)
    : context_(context), label_(label), simulation_(simulation), tick_limit_(tick_limit) {
  if (point) {
    open(std::move(point));
  }
}

void Recorder::open(std::optional<AppendPoint> point) {
  Storage& storage = *context_.environment.storage;
  const HostEvent failure{.kind = HostEvent::Kind::recorder_failed,
                          .match = label_.name,
                          .replay = storage.path(label_.id)};
  recording_ = storage.open(label_.id, point ? std::optional(point->bytes) : std::nullopt,
                            [&host = context_, failure](const std::string& why) {
                              HostEvent event = failure;
                              event.detail = why;
                              host.metrics.recorder_errors.add();
                              host.report(event);
                            });
  const ReplaySink sink = [this](ByteView bytes) {
    context_.metrics.recorded_bytes.add(bytes.size());
    recording_->append(bytes);
  };
  const WriterOptions options{
      .live = !context_.config.step.enabled,
      .metadata =
          ResumeFacts{label_.name, label_.by_name_only, tick_limit_}.as_metadata(label_.id)};
  if (point) {
    writer_.emplace(simulation_, std::move(*point), sink, options);
  } else {
    writer_.emplace(simulation_, sink, options);
  }
}

void Recorder::step(const TickRecord& record) {
  if (context_.environment.storage == nullptr) {
    simulation_.step(record);
    return;
  }
  if (!writer_) {
    open(std::nullopt);
  }
  writer_->step(simulation_, record);
}

void Recorder::flush() {
  if (writer_) {
    writer_->flush();
  }
}

void Recorder::finish(HostEvent ended) {
  if (!writer_) {
    context_.report(ended);
    return;
  }
  writer_->finish(simulation_);
  ended.replay = path();
  recording_->close([&host = context_, event = std::move(ended)] { host.report(event); });
}

std::string Recorder::path() const {
  return recording_ ? context_.environment.storage->path(label_.id) : std::string();
}

}  // namespace reprise::hosting
