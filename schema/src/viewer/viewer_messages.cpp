#include "viewer/viewer_messages.hpp"

#include "codec/common.hpp"
#include "codec/shared_maps.hpp"
#include "reprise/game.hpp"
#include "viewer_generated.h"
#include "world/inspection.hpp"

namespace reprise::viewer {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

constexpr std::size_t max_outline_bytes = std::size_t{256} << 20;

flatbuffers::Offset<fb::Divergence> encode_divergence(Builder& builder, const Divergence& found) {
  const auto fields = encode_list(builder, found.fields, [&](const Difference& field) {
    return fb::CreateDifferenceDirect(
        builder, static_cast<fb::Scope>(field.scope), field.key, field.owner.c_str(),
        field.component.c_str(), field.field.c_str(), field.expected.c_str(), field.actual.c_str());
  });
  return fb::CreateDivergence(builder, found.tick, found.fields_tick, fields, found.field_count);
}

flatbuffers::Offset<fb::Still> encode_still(Builder& builder, const Still& still) {
  const auto tables = encode_list(builder, still.tables, [&](const TableRows& table) {
    return fb::CreateTableRows(builder, table.index, builder.CreateVector(table.image.keys),
                               encode_bytes(builder, table.image.rows));
  });
  const auto events = encode_list(builder, still.events, [&](const EventLine& event) {
    return fb::CreateEventLineDirect(builder, event.name.c_str(), event.fields.c_str());
  });
  std::vector<fb::ActionReading> actions;
  actions.reserve(still.actions.size());
  for (const ActionReading& reading : still.actions) {
    actions.emplace_back(reading.seat, reading.action, reading.presses, reading.releases,
                         static_cast<std::int32_t>(reading.value.raw()));
  }
  return fb::CreateStill(builder, still.tick, encode_text(builder, still.hash), tables, events,
                         builder.CreateVectorOfStructs(actions),
                         builder.CreateVectorOfStrings(still.inputs));
}

template <class Root>
std::string finish(Builder& builder, flatbuffers::Offset<Root> root) {
  builder.FinishSizePrefixed(root);
  return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

}  // namespace

std::string encode_outline(const Outline& outline, const Simulation& simulation) {
  Builder builder;
  const Game& game = simulation.game();
  const auto marks = encode_list(builder, outline.marks, [&](const MarkTrack& track) {
    return fb::CreateMarkTrackDirect(builder, track.kind.c_str(), &track.ticks, track.total);
  });
  const auto actions = encode_list(builder, game.bindings.actions(), [&](const ActionInfo& action) {
    return encode_text(builder, action.name);
  });
  const auto maps =
      encode_list(builder, inspection::maps(simulation), [&](const detail::LevelMap& level) {
        return fb::CreateMapFile(builder, encode_bytes(builder, level.map->bytes()));
      });
  const auto divergence = outline.divergence ? encode_divergence(builder, *outline.divergence) : 0;
  return finish(builder, fb::CreateOutline(builder, encode_text(builder, outline.file_name),
                                           encode_text(builder, game.name),
                                           static_cast<std::uint16_t>(game.tick_rate),
                                           outline.ticks, encode_text(builder, outline.status),
                                           encode_text(builder, outline.message),
                                           encode(builder, simulation.description()), actions,
                                           marks, divergence, maps));
}

Description description_in(ByteView outline) {
  Gate gate(max_outline_bytes);
  return decode(required(gate.open<fb::Outline>(outline).description(), "the description"));
}

std::vector<std::shared_ptr<const Map>> maps_in(ByteView outline) {
  Gate gate(max_outline_bytes);
  return checked_list(gate.open<fb::Outline>(outline).maps(), max_outline_bytes, "maps",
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
