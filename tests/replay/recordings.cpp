#include "recordings.hpp"

#include "checks/random_input.hpp"
#include "editing/shrink.hpp"
#include "file/framing.hpp"

namespace reprise::test {

ReplaySink append_to(Bytes& bytes) {
  return [&bytes](ByteView more) { ByteWriter(bytes).bytes(more); };
}

Bytes record(const Game& game, std::string_view script, const WriterOptions& options,
             const MatchSetup& setup) {
  Bytes replay;
  Simulation simulation(game, setup);
  ReplayWriter writer(simulation, append_to(replay), options);
  record_script(
      simulation,
      parse_script(script, "script", game.bindings, {.description = &simulation.description()}),
      writer);
  return replay;
}

RandomMatch record_random(const Game& game, Tick ticks, int players, const MatchSetup& setup,
                          const WriterOptions& options) {
  RandomMatch match;
  Simulation simulation(game, setup);
  ReplayWriter writer(simulation, append_to(match.replay), options);
  RandomInput input(setup.seed, players);
  while (simulation.ticks() < ticks && !simulation.over()) {
    input.next(simulation, match.records.emplace_back());
    writer.step(simulation, match.records.back());
    match.hashes.push_back(simulation.hash());
  }
  writer.finish(simulation);
  return match;
}

Verdict verify(const Bytes& replay, const Game& game, const VerifyOptions& options) {
  return verify_replay(Source::memory(replay), {&game, 1}, options);
}

std::vector<ChunkPlace> chunks_of(const Bytes& replay) {
  std::vector<ChunkPlace> places;
  FrameReader frames(Source::memory(replay));
  Tick ticks = 0;
  for (std::size_t offset = preamble_bytes; offset + trailer_bytes < replay.size();) {
    const FrameReader::Frame& frame = frames.read(offset);
    places.push_back({offset, frame.end, ticks});
    if (const auto* run = std::get_if<chunk::Ticks>(&frame.chunk)) {
      ticks += static_cast<Tick>(run->hashes.size());
    }
    offset = frame.end;
  }
  return places;
}

Bytes rewrite(const Bytes& replay, const std::function<void(const Chunk&, Bytes& out)>& edit) {
  Bytes out;
  append_preamble(out);
  FrameReader frames(Source::memory(replay));
  std::vector<IndexEntry> index;
  for (const ChunkPlace& place : chunks_of(replay)) {
    Chunk content = frames.read(place.begin).chunk;
    const std::size_t offset = out.size();
    if (auto* end = std::get_if<chunk::End>(&content)) {
      end->index = index;
      append_frame(out, encode_chunk(content));
      append_trailer(out, offset);
      break;
    }
    edit(content, out);
    if (std::holds_alternative<chunk::Keyframe>(content) && out.size() > offset) {
      index.push_back({place.ticks_before, offset});
    }
  }
  return out;
}

Bytes with_header(const Bytes& replay, const std::function<void(ReplayHeader&)>& edit) {
  ReplayHeader header = ReplayReader(Source::memory(replay)).header();
  edit(header);
  const Bytes setup = encode_header(header);
  return rewrite(replay, [&](const Chunk& content, Bytes& out) {
    const bool first = std::holds_alternative<chunk::Header>(content);
    append_frame(out, encode_chunk(first ? Chunk(chunk::Header{{setup}}) : content));
  });
}

}  // namespace reprise::test
