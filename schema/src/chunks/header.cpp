#include "chunks/chunks.hpp"
#include "codec/common.hpp"
#include "codec/shared_maps.hpp"
#include "maps/map_format.hpp"
#include "replay_generated.h"
#include "text/utf8.hpp"

namespace reprise {
namespace {

constexpr std::size_t max_properties = 4096;
constexpr int max_tick_rate = 240;
static_assert(max_metadata_key_bytes <= max_identifier_bytes);

template <class Pairs>
auto encode_properties(flatbuffers::FlatBufferBuilder& builder, const Pairs& pairs) {
  return encode_list(builder, pairs, [&](const auto& pair) {
    const auto& [name, value] = pair;
    const auto encoded_name = encode_text(builder, printable(name, max_identifier_bytes));
    const bool is_sound = value.size() <= max_metadata_bytes && is_utf8(value);
    return fb::file::CreateProperty(
        builder, encoded_name,
        encode_text(builder, is_sound ? value : printable(value, max_metadata_bytes)));
  });
}

SettingValue decode_property(const fb::file::Property& property) {
  return {decode_identifier(property.name(), "a property's name"),
          std::string(checked_text(property.value(), max_metadata_bytes, "a property's value"))};
}

flatbuffers::Offset<fb::file::Level> encode_level(flatbuffers::FlatBufferBuilder& builder,
                                                  const Level& level) {
  const auto encode_value = [&](const Level::Value& value) {
    const auto component = builder.CreateSharedString(value.component);
    const auto path = builder.CreateSharedString(value.path);
    return fb::file::CreateLevelValue(builder, component, path, encode_text(builder, value.text),
                                      value.line);
  };
  const auto actors = encode_list(builder, level.actors, [&](const Level::Actor& actor) {
    const auto values = encode_list(builder, actor.values, encode_value);
    return fb::file::CreateLevelActor(builder, builder.CreateSharedString(actor.type), values,
                                      actor.line);
  });
  const auto name = encode_text(builder, level.name);
  const auto source = encode_text(builder, printable(level.source, max_identifier_bytes));
  const auto map_file = encode_text(builder, printable(level.map_file, max_identifier_bytes));
  const auto map = level.map ? encode_bytes(builder, level.map->bytes()) : 0;
  return fb::file::CreateLevel(builder, name, source, actors, map_file, map);
}

std::vector<Level> decode_levels(const fb::file::Setup& setup) {
  std::size_t entries = 0;
  const auto count_entry = [&] {
    if (++entries > max_level_entries) {
      malformed("the levels hold more than " + std::to_string(max_level_entries) + " entries");
    }
  };
  const auto decode_value = [&](const fb::file::LevelValue& value) {
    count_entry();
    return Level::Value{
        decode_identifier(value.component(), "a component's name"),
        decode_identifier(value.path(), "a field's path"),
        std::string(checked_text(value.text(), max_level_text_bytes, "a level's value")),
        value.line()};
  };
  const auto decode_actor = [&](const fb::file::LevelActor& actor) {
    count_entry();
    return Level::Actor{decode_identifier(actor.class_name(), "a class's name"),
                        checked_list(actor.values(), max_level_entries, "values", decode_value),
                        actor.line()};
  };
  std::size_t map_bytes = 0;
  return checked_list(setup.levels(), max_properties, "levels", [&](const fb::file::Level& level) {
    const std::string map_file = decode_identifier(level.map_file(), "a map's file name");
    map_bytes += checked_size(level.map(), max_match_map_bytes - map_bytes, "bytes of maps");
    return Level{
        decode_identifier(level.name(), "a level's name"),
        decode_identifier(level.source(), "a level's file name"),
        checked_list(level.actors(), max_level_entries, "actors", decode_actor), map_file,
        level.map() == nullptr ? nullptr : open_shared_map(bytes_of(level.map()), map_file)};
  });
}

}  // namespace

Bytes encode_header(const ReplayHeader& header) {
  flatbuffers::FlatBufferBuilder builder;
  const auto game = encode_text(builder, header.game);
  const auto settings = encode_properties(builder, header.setup.settings);
  const auto levels = encode_list(builder, header.setup.levels,
                                  [&](const Level& level) { return encode_level(builder, level); });
  const auto bindings = encode(builder, header.bindings);
  const auto description = encode(builder, header.description);
  const auto metadata = encode_properties(builder, header.metadata);
  builder.FinishSizePrefixed(fb::file::CreateSetup(
      builder, game, header.setup.engine_rules, header.setup.rules_version,
      static_cast<std::uint32_t>(header.tick_rate), header.setup.seed, header.setup.bots, settings,
      levels, bindings, description, metadata, header.traced));
  const ByteView bytes = bytes_of(builder);
  return {bytes.begin(), bytes.end()};
}

ReplayHeader decode_header(ByteView bytes) {
  Gate gate(max_chunk_bytes);
  const auto& setup = gate.open<fb::file::Setup>(bytes);
  if (setup.tick_rate() < 1 || setup.tick_rate() > max_tick_rate || setup.bots() > max_bots ||
      setup.game_rules() == 0) {
    malformed("the tick rate, the number of bots or the rules version is out of range");
  }
  const fb::Bindings& bindings = required(setup.bindings(), "the binding table");

  ReplayHeader header;
  header.game = decode_identifier(setup.game(), "the game's name");
  header.tick_rate = static_cast<int>(setup.tick_rate());
  header.setup = {setup.seed(),
                  setup.game_rules(),
                  setup.bots(),
                  checked_list(setup.settings(), max_properties, "settings", decode_property),
                  decode_levels(setup),
                  setup.engine_rules()};
  header.bindings = decode(bindings);
  header.description = decode(required(setup.description(), "the description of the state"));
  for (SettingValue& label :
       checked_list(setup.metadata(), max_properties, "labels", decode_property)) {
    header.metadata[label.name] = std::move(label.text);
  }
  header.traced = setup.traced();
  header.newer_controls =
      checked_size(bindings.controls(), max_properties, "controls") > control_names().size();
  return header;
}

}  // namespace reprise
