#include "wire/brief_actions.hpp"

#include <algorithm>

#include "wire/brief.hpp"

namespace reprise::wire {
namespace {

bool ends_run(const Frame& frame, const Frame& next) {
  return next.seat != frame.seat || next.sequence != frame.sequence + 1 ||
         next.tick != frame.tick + 1;
}

void write_runs(std::span<const Frame> frames, ByteWriter& out) {
  while (!frames.empty()) {
    const auto last = std::ranges::adjacent_find(frames, ends_run);
    const auto count =
        last == frames.end() ? frames.size() : static_cast<std::size_t>(last - frames.begin()) + 1;
    out.varint(count);
    out.varint(frames[0].seat);
    out.varint(frames[0].sequence);
    out.varint(frames[0].tick);
    frames = frames.subspan(count);
  }
  out.varint(0);
}

void read_runs(ByteReader& in, std::vector<Frame>& frames) {
  frames.clear();
  while (std::uint64_t count = in.varint()) {
    if (count > max_frames_per_message - frames.size()) {
      malformed("a message has more than " + std::to_string(max_frames_per_message) + " frames");
    }
    Frame frame{.seat = static_cast<SeatId>(in.varint(no_seat))};
    frame.sequence = static_cast<std::uint32_t>(in.varint(UINT32_MAX));
    frame.tick = static_cast<Tick>(in.varint(UINT32_MAX));
    for (; count > 0; --count, ++frame.sequence, ++frame.tick) {
      frames.push_back(frame);
    }
  }
}

}  // namespace

void BriefActions::pack(const Actions& actions, Bytes& out) {
  ByteWriter packed = begin_brief(Brief::actions, 0, out);
  packed.varint(actions.epoch);
  packed.varint(actions.acknowledged ? *actions.acknowledged + 1 : 0);
  write_runs(actions.frames, packed);
  auto event = actions.events.begin();
  for (const Frame& frame : actions.frames) {
    record_.clear();
    for (const auto end = event + frame.event_count; event != end; ++event) {
      record_.events.push_back({0, *event});
    }
    packer_.add(record_);
  }
  packed.bytes(packer_.take().bytes);
  end_brief(out);
}

void BriefActions::unpack(ByteView message, Actions& actions) {
  ByteReader in(message.subspan(prefix_bytes + 1));
  actions.brief = true;
  actions.epoch = static_cast<std::uint32_t>(in.varint(UINT32_MAX));
  actions.acknowledged.reset();
  if (const auto next = static_cast<Tick>(in.varint(UINT32_MAX)); next != 0) {
    actions.acknowledged = next - 1;
  }
  read_runs(in, actions.frames);

  actions.events.clear();
  unpacker_.open(in.bytes(in.left()));
  for (Frame& frame : actions.frames) {
    unpacker_.next(record_);
    if (!record_.changes.empty() || record_.events.size() > max_events_per_frame) {
      malformed("a frame has a command, or more than " + std::to_string(max_events_per_frame) +
                " events");
    }
    frame.event_count = static_cast<std::uint16_t>(record_.events.size());
    for (const SeatEvent& entry : record_.events) {
      if (entry.seat != 0) {
        malformed("a frame's events must be under seat 0");
      }
      actions.events.push_back(entry.event);
    }
  }
  unpacker_.close();
}

}  // namespace reprise::wire
