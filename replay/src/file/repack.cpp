#include "file/repack.hpp"

#include "file/framing.hpp"
#include "file/tick_run.hpp"

namespace reprise {

void repack_replay(const Source& source, ReplaySink sink) {
  FrameReader frames(source);
  ChunkWriter out({}, std::move(sink));
  TickRun run;
  TickRecord record;
  for (const FrameReader::Frame* frame = &frames.read(preamble_bytes);;
       frame = &frames.read(frame->end)) {
    if (const auto* ticks = std::get_if<chunk::Ticks>(&frame->chunk)) {
      if (out.full() || out.waiting_ticks() + ticks->hashes.size() > max_chunk_ticks) {
        out.flush();
      }
      for (run.open(*ticks); !run.done();) {
        run.next(record);
        out.add_tick(record, run.done() ? run.last_hash() : run.short_hash());
      }
    } else if (const auto* keyframe = std::get_if<chunk::Keyframe>(&frame->chunk)) {
      out.write_keyframe(keyframe->state);
    } else if (const auto* header = std::get_if<chunk::Header>(&frame->chunk)) {
      out.write_header(header->setup);
    } else {
      out.write_end(std::get<chunk::End>(frame->chunk));
      frames.check_trailer(*frame);
      return;
    }
  }
}

}  // namespace reprise
