#include "viewer/viewer_messages.hpp"

#include "codec/common.hpp"
#include "codec/shared_maps.hpp"
#include "reprise/map.hpp"
#include "viewer_generated.h"

namespace reprise::viewer {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

constexpr std::size_t max_run_bytes = std::size_t{256} << 20;

flatbuffers::Offset<fb::Still> encode_still(Builder& builder, const Still& still) {
  const auto tables = encode_list(builder, still.tables, [&](const ChangedTable& table) {
    return fb::CreateTableRows(builder, table.index, builder.CreateVector(table.image.keys),
                               encode_bytes(builder, table.image.rows));
  });
  std::vector<float> lines;
  for (const auto& [from, to, layer, colour] : still.sketch.lines) {
    for (const Fixed part : {from.x, from.y, from.z, to.x, to.y, to.z}) {
      lines.push_back(static_cast<float>(part.to_double()));
    }
    lines.push_back(static_cast<float>(layer));
    lines.push_back(static_cast<float>(colour));
  }
  return fb::CreateStill(builder, still.tick, tables, builder.CreateVector(lines),
                         encode_text(builder, still.notes));
}

template <class Root>
std::string finish(Builder& builder, flatbuffers::Offset<Root> root) {
  builder.FinishSizePrefixed(root);
  return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

}  // namespace

std::string encode_run(const Description& description, const Maps& maps, const Marks& marks) {
  Builder builder;
  const auto files = encode_list(builder, maps, [&](const auto& map) {
    return fb::CreateMapFile(builder, encode_bytes(builder, map->bytes()));
  });
  const auto tracks = encode_list(builder, marks, [&](const auto& track) {
    return fb::CreateMarkTrackDirect(builder, track.first.c_str(), &track.second);
  });
  return finish(builder, fb::CreateRun(builder, encode(builder, description), files, tracks));
}

Description description_in(ByteView run) {
  Gate gate(max_run_bytes);
  return decode(required(gate.open<fb::Run>(run).description(), "the description"));
}

Maps maps_in(ByteView run) {
  Gate gate(max_run_bytes);
  return checked_list(gate.open<fb::Run>(run).maps(), max_run_bytes, "maps",
                      [](const fb::MapFile& file) {
                        return open_shared_map(bytes_of(file.bytes()), "of the replay");
                      });
}

std::string encode_clip(const std::vector<Still>& stills) {
  Builder builder;
  const auto list = encode_list(builder, stills,
                                [&](const Still& still) { return encode_still(builder, still); });
  return finish(builder, fb::CreateClip(builder, list));
}

}  // namespace reprise::viewer
