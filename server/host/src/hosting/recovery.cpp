#include "hosting/recovery.hpp"

#include <algorithm>

#include "file/chunk_writer.hpp"
#include "hosting/event_window.hpp"
#include "hosting/participants.hpp"
#include "hosting/peer.hpp"
#include "hosting/recorder.hpp"
#include "reprise/game.hpp"

namespace reprise::hosting {
namespace {

/// Appends the ticks that the dead process had not written, and the one that it died on.
void write_last_ticks(const CrashReport& crash, const std::string& why, AppendPoint point,
                      Recording& recording) {
  if (!crash.whole || point.ticks < crash.first_tick ||
      point.ticks > crash.first_tick + crash.ticks.size()) {
    recording.abandon("the disk was too far behind when the match's process died");
    return;
  }
  const std::size_t written = point.ticks - crash.first_tick;
  ChunkWriter writer(std::move(point), [&recording](ByteView bytes) { recording.append(bytes); });
  for (const CrashReport::PlayedTick& tick : std::span(crash.ticks).subspan(written)) {
    writer.add_tick(tick.record, tick.hash);
    if (writer.full() || writer.waiting_ticks() == max_chunk_ticks) {
      writer.flush();
    }
  }
  writer.write_fault({why, crash.fatal_record.value_or(TickRecord()), !crash.fatal_record});
}

Participants participants_until(const CrashReport& crash, const UnfinishedReplay& past) {
  Participants participants(past);
  auto follow = [&, tick = crash.first_tick](const TickRecord& record) mutable {
    if (tick >= past.point.ticks) {
      participants.follow(record, tick, [](SeatId) { return std::nullopt; });
    }
    ++tick;
  };
  for (const CrashReport::PlayedTick& played : crash.ticks) {
    follow(played.record);
  }
  follow(crash.fatal_record.value_or(TickRecord()));
  return participants;
}

/// Events are not recorded, so those that a client may lack are made again by playing their ticks.
Tick ticks_of_events_owed(const Context& context, const UnfinishedReplay& past,
                          const ResumeFacts& facts) {
  const auto game = std::ranges::find(context.games, past.header.game, &Game::name);
  if (game == context.games.end() || !inspection::sends_events(*game)) {
    return 0;
  }
  const EventWindow window(context.config.limits, facts.step, past.header.tick_rate);
  const bool was_away =
      past.last_absence && past.point.ticks - *past.last_absence < window.while_away;
  return was_away ? window.while_away : window.while_connected;
}

}  // namespace

std::optional<RecoveredMatch> recover_match(const Context& context, const std::string& id,
                                            bool trusted) {
  const Storage& storage = *context.environment.storage;
  const Source source = storage.read(id);
  std::optional<UnfinishedReplay> past = read_unfinished(source);
  if (!past) {
    return std::nullopt;
  }
  if (storage.is_abandoned(id)) {
    reject("its recording failed while the match went on, which is why the file is read-only");
  }
  std::optional<ResumeFacts> facts = ResumeFacts::from(past->header.metadata);
  if (!facts || facts->id != id) {
    reject("it was not recorded by a server under this name");
  }
  Activity::Scope scope(context.environment.activity(),
                        crash_report_of(CrashReport::Stage::resuming, id, facts->name),
                        Activity::Work::setting_up);
  const Tick ticks = past->point.ticks;
  const Tick owed = ticks_of_events_owed(context, *past, *facts);
  std::optional<EventHistory> events;
  const auto after_tick = [&](const Simulation& played) {
    scope.progress();
    if (ticks - played.ticks() < owed) {
      if (!events) {
        events.emplace(played.description(), played.ticks() - 1);
      }
      events->add(played);
      events->forget_droppable_before(played.ticks());
    }
  };
  Simulation simulation = catch_up(source, context.games, ticks,
                                   {.trusted = trusted, .rerun = owed, .after_tick = after_tick});
  return RecoveredMatch{std::move(*facts), std::move(*past), std::move(simulation),
                        std::move(events)};
}

MatchLabel set_aside(Context& context, const CrashReport& crash, const std::string& how) {
  const std::string why = "the game's code " + how;
  const Tick tick = crash.first_tick + static_cast<Tick>(crash.ticks.size());
  const Storage* storage = context.environment.storage;
  const bool played = crash.stage == CrashReport::Stage::playing;
  const std::string replay = storage != nullptr && played ? storage->path(crash.id) : "";
  context.metrics.game_errors.add();
  context.report({.kind = HostEvent::Kind::game_failed,
                  .match = crash.name,
                  .detail = played ? why : why + " as the match was set up",
                  .replay = replay,
                  .ticks = tick});
  MatchLabel label{.name = crash.name, .id = crash.id};
  if (!played) {
    return label;
  }
  HostEvent ended{.kind = HostEvent::Kind::match_ended,
                  .match = crash.name,
                  .detail = failure_notice(tick),
                  .replay = replay,
                  .ticks = tick,
                  .id = crash.id};
  ended.report = Participants().report(label, ended);
  if (storage == nullptr) {
    context.report(ended);
    return label;
  }
  std::unique_ptr<Recording> recording;
  try {
    std::optional<UnfinishedReplay> past = read_unfinished(storage->read(crash.id));
    if (past) {
      label.game = past->header.game;
      label.booking = Booking::from(past->header.metadata);
      ended.report = participants_until(crash, *past).report(label, ended);
    }
    if (!past || storage->is_abandoned(crash.id)) {
      context.report(ended);
      return label;
    }
    recording = open_recording(context, label, past->point.bytes);
    keep_match_files(context, *recording, label, ended);
    write_last_ticks(crash, why, std::move(past->point), *recording);
  } catch (const std::exception& error) {
    recording = open_recording(context, label, 0);
    keep_match_files(context, *recording, label, ended);
    recording->abandon(error.what());
  }
  close_and_report(context, *recording, Recording::Ending::finished, ended);
  return label;
}

std::string name_of_recorded(const Storage& storage, const std::string& id) {
  try {
    const ReplayReader reader(storage.read(id));
    return ResumeFacts::from(reader.header().metadata).value_or(ResumeFacts()).name;
  } catch (const std::runtime_error&) {
    return {};
  }
}

void report_finished(Context& context, const std::string& id) {
  const Storage& storage = *context.environment.storage;
  const Source source = storage.read(id);
  ReplayReader reader(source);
  const std::optional<Ending>& ending = reader.ending();
  if (!ending) {
    return;
  }
  const MatchLabel label{.name = name_of_recorded(storage, id), .id = id};
  close_and_report(context, *open_recording(context, label, source.size),
                   Recording::Ending::finished,
                   {.kind = HostEvent::Kind::match_ended,
                    .match = label.name,
                    .detail = ending->fault ? failure_notice(ending->ticks)
                                            : "it ended just before its process died",
                    .replay = storage.path(id),
                    .ticks = ending->ticks,
                    .hash = ending->fault ? 0 : ending->hash,
                    .result = ending->result,
                    .id = id});
}

}  // namespace reprise::hosting
