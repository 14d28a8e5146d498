// The replay reader, and all that takes what it read. An input that starts as a replay does is
// read as it is and with its checksums repaired. Any other is a list of changes to a sample in
// which nothing is zipped, so that they reach the header, the records and the keyframes.

#include "checks/verify.hpp"
#include "file/framing.hpp"
#include "packing/zip.hpp"
#include "sample_match.hpp"
#include "script/script.hpp"

namespace reprise::test {
namespace {

Bytes unzipped_sample() {
  Bytes zipped;
  sample_match(bundled_games().front(), 30, zipped);
  FrameReader frames(Source::memory(zipped));
  Bytes out;
  append_preamble(out);
  std::vector<IndexEntry> index;
  for (std::uint64_t offset = preamble_bytes;; offset = frames.read(offset).end) {
    Chunk content = frames.read(offset).chunk;
    Bytes plain;
    const auto open_blob = [&](chunk::Blob& blob) {
      unzip(blob, plain);
      blob = {plain};
    };
    const std::size_t start = out.size();
    if (auto* header = std::get_if<chunk::Header>(&content)) {
      open_blob(header->setup);
    } else if (auto* keyframe = std::get_if<chunk::Keyframe>(&content)) {
      open_blob(keyframe->state);
      index.push_back({keyframe->ticks, start});
    } else if (auto* end = std::get_if<chunk::End>(&content)) {
      end->index = index;
      append_frame(out, encode_chunk(content));
      append_trailer(out, start);
      return out;
    }
    append_frame(out, encode_chunk(content));
  }
}

Bytes repaired(ByteView file) {
  constexpr std::size_t check_bytes = 8;
  ByteReader reader(file);
  Bytes out;
  ByteWriter(out).bytes(reader.bytes(std::min(file.size(), preamble_bytes)));
  while (reader.left() > frame_head_bytes) {
    ByteReader ahead = reader;
    ahead.bytes(check_bytes);
    const std::size_t size = sizeof(std::uint32_t) + ByteReader(ahead).integer<std::uint32_t>();
    if (size > ahead.left()) {
      break;
    }
    append_frame(out, ahead.bytes(size));
    reader = ahead;
  }
  ByteWriter(out).bytes(reader.bytes(reader.left()));
  return out;
}

bool quick_to_play(const ReplayHeader& header, Tick ticks) {
  for (const SettingValue& setting : header.setup.settings) {
    if (setting.name == "size" && parse_fixed(setting.text) > Fixed(64)) {
      return false;
    }
  }
  return header.setup.bots <= 8 && ticks <= 100;
}

void read_everything(const Source& source) {
  ReplayReader reader(source);
  const ReplayHeader& header = reader.header();
  std::string text;
  JsonWriter json(text);
  ScriptPrinter printer(header.bindings);
  while (reader.ticks() < 1000 && reader.next()) {
    printer.print(text, reader.ticks() - 1, reader.record());
    if (const std::optional<StateImage> image = reader.recorded_state()) {
      write_players(json, {header.description, *image});
      write_entities(json, {header.description, *image});
    }
  }
  const Tick ticks = reader.ticks();
  require(reader.append_point().bytes <= source.size);
  reader.seek(UINT32_MAX);
  reader.next();
  if (quick_to_play(header, ticks)) {
    const Verdict verdict = verify_replay(source, bundled_games());
    require(verdict.ticks <= ticks);
    require(verdict.status != ReplayStatus::ok || (verdict.ticks == ticks && reader.ending()));
  }
}

void read_file(Bytes file) {
  try {
    read_everything(Source::memory(std::move(file)));
  } catch (const ReplayError& error) {
    require(error.status != ReplayStatus::ok);
  }
}

}  // namespace
}  // namespace reprise::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace reprise::test;
  static const reprise::Bytes sample = unzipped_sample();
  const reprise::ByteView input = std::as_bytes(std::span(data, size));
  if (reprise::text_of(input).starts_with("\x89RPL")) {
    read_file({input.begin(), input.end()});
    read_file(repaired(input));
  } else {
    read_file(repaired(patched(sample, input)));
  }
  return 0;
}
