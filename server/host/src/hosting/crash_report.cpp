#include "hosting/crash_report.hpp"

#include <cstring>

namespace reprise::hosting {
namespace {

/// Only this same program reads it, so events go as they lie in memory.
void write_record(const TickRecord& record, Bytes& bytes) {
  ByteWriter out(bytes);
  out.varint(record.changes.size());
  for (const SeatChange& change : record.changes) {
    out.integer(static_cast<std::uint8_t>(change.verb));
    out.varint(change.seat);
    out.text(change.text);
  }
  out.sized(std::as_bytes(std::span(record.events)));
}

TickRecord read_record(ByteReader& in) {
  TickRecord record;
  record.changes.resize(in.varint(in.left()));
  for (SeatChange& change : record.changes) {
    change.verb = static_cast<SeatChange::Verb>(in.integer<std::uint8_t>());
    change.seat = static_cast<SeatId>(in.varint(no_seat));
    change.text = in.text();
  }
  const ByteView events = in.sized();
  record.events.resize(events.size() / sizeof(SeatEvent));
  const std::span<std::byte> memory = std::as_writable_bytes(std::span(record.events));
  std::copy_n(events.begin(), memory.size(), memory.begin());
  return record;
}

}  // namespace

Bytes crash_report_of(CrashReport::Stage stage, const std::string& id, const std::string& name,
                      Tick first_tick) {
  Bytes bytes;
  ByteWriter out(bytes);
  out.text(id);
  out.text(name);
  out.integer(static_cast<std::uint8_t>(stage));
  out.integer(first_tick);
  return bytes;
}

CrashReport CrashReport::decode(ByteView bytes) {
  ByteReader in(bytes);
  CrashReport report{.id = std::string(in.text()),
                     .name = std::string(in.text()),
                     .stage = static_cast<Stage>(in.integer<std::uint8_t>()),
                     .first_tick = in.integer<Tick>()};
  if (bytes.size() == Activity::capacity) {  // and so cut short
    report.whole = false;
    return report;
  }
  while (!in.done()) {
    TickRecord record = read_record(in);
    if (in.done()) {
      report.fatal_record = std::move(record);
    } else {
      report.ticks.push_back({std::move(record), in.integer<std::uint64_t>()});
    }
  }
  return report;
}

CrashReporter::CrashReporter(const std::string& id, const std::string& name, Tick tick)
    : first_tick_(tick),
      report_(crash_report_of(CrashReport::Stage::playing, id, name, tick)),
      head_size_(report_.size()) {}

Activity::Scope CrashReporter::enter(Activity* activity) {
  activity_ = activity;
  return {activity, report_};
}

void CrashReporter::begin_tick(const TickRecord& record) {
  tick_start_ = report_.size();
  write_record(record, report_);
  publish(tick_start_);
}

void CrashReporter::end_tick(std::uint64_t hash) {
  const std::size_t hash_start = report_.size();
  ByteWriter(report_).integer(hash);
  publish(hash_start);
  tick_sizes_.push_back(report_.size() - tick_start_);
  // With the disk this far behind, a crash leaves a replay that is only incomplete.
  if (report_.size() > Activity::capacity / 2) {
    forget_before(first_tick_ + static_cast<Tick>(tick_sizes_.size()));
  }
}

void CrashReporter::publish(std::size_t from) {
  if (activity_ != nullptr) {
    activity_->add(ByteView(report_).subspan(from));
  }
}

void CrashReporter::forget_before(Tick tick) {
  std::size_t size = 0;
  for (; first_tick_ < tick; ++first_tick_) {
    size += tick_sizes_.front();
    tick_sizes_.pop_front();
  }
  const auto ticks = report_.begin() + static_cast<std::ptrdiff_t>(head_size_);
  std::memcpy(&*(ticks - sizeof(Tick)), &first_tick_, sizeof(Tick));
  report_.erase(ticks, ticks + static_cast<std::ptrdiff_t>(size));
}

}  // namespace reprise::hosting
