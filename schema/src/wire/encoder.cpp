#include <algorithm>

#include "codec/common.hpp"
#include "wire/brief_actions.hpp"
#include "wire/messages.hpp"
#include "wire/snapshots.hpp"
#include "wire_generated.h"

namespace reprise::wire {

struct Encoder::Builder : flatbuffers::FlatBufferBuilder {
  Builder() : flatbuffers::FlatBufferBuilder(256) {}

  flatbuffers::FlatBufferBuilder& start() {
    Clear();
    return *this;
  }

  template <class Body>
  ByteView from_client(flatbuffers::Offset<Body> body) {
    FinishSizePrefixed(
        fb::CreateClientMessage(*this, fb::ClientBodyTraits<Body>::enum_value, body.Union()));
    return bytes_of(*this);
  }

  template <class Body>
  ByteView from_server(flatbuffers::Offset<Body> body) {
    FinishSizePrefixed(
        fb::CreateServerMessage(*this, 0, fb::ServerBodyTraits<Body>::enum_value, body.Union()));
    return bytes_of(*this);
  }

  ByteView bodiless(ByteView snapshot, ByteView events, bool records = false) {
    Clear();
    const auto state = snapshot.empty() ? 0 : encode_bytes(*this, snapshot);
    const auto batch = events.empty() ? 0 : encode_bytes(*this, events);
    FinishSizePrefixed(fb::CreateServerMessage(*this, records ? 0 : state, fb::ServerBody::NONE, 0,
                                               batch, records ? state : 0));
    return bytes_of(*this);
  }

  /// A vector of structs, converted in place.
  template <class Item, class Convert>
  auto structs(const std::vector<Item>& items, Convert convert) {
    using Struct = decltype(convert(items.front()));
    flatbuffers::Offset<flatbuffers::Vector<const Struct*>> vector;
    if (!items.empty()) {
      Struct* first = nullptr;
      vector = CreateUninitializedVectorOfStructs(items.size(), &first);
      std::transform(items.begin(), items.end(), first, convert);
    }
    return vector;
  }

  auto secret(const Secret& bytes) { return bytes.empty() ? 0 : CreateVector(bytes); }

  Bytes packed;
  BriefActions brief_actions;
};

Encoder::Encoder() : builder_(std::make_unique<Builder>()) {}
Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

ByteView Encoder::encode(const Hello& message) {
  auto& out = builder_->start();
  const auto match = encode_text(out, message.match);
  const auto token = encode_text(out, message.token);
  const auto seats = encode_list(out, message.seats, [&](const SeatRequest& seat) {
    const auto name = encode_text(out, seat.name);
    return fb::CreateSeatRequest(out, name, seat.seat, builder_->secret(seat.secret));
  });
  flatbuffers::Offset<fb::Listening> listening;
  if (const std::optional<Listening>& from = message.listening) {
    listening =
        fb::CreateListening(out, encode_text(out, from->match_id), from->epoch, from->next_tick);
  }
  return builder_->from_client(fb::CreateHello(out, message.protocol, match, token, seats,
                                               listening, message.rollback, message.maps,
                                               message.brief));
}

ByteView Encoder::encode(const Actions& message) {
  if (message.brief) {
    builder_->brief_actions.pack(message, builder_->packed);
    return builder_->packed;
  }
  auto& out = builder_->start();
  const auto frames = builder_->structs(message.frames, [](const Frame& frame) {
    return fb::Frame(frame.sequence, frame.tick, frame.seat, frame.event_count);
  });
  const auto events = builder_->structs(
      message.events, [](const InputEvent& event) { return reprise::encode(event); });
  const Tick acknowledged = message.acknowledged ? *message.acknowledged + 1 : 0;
  return builder_->from_client(fb::CreateActions(out, message.epoch, acknowledged, frames, events));
}

ByteView Encoder::encode(const Command& message) {
  auto& out = builder_->start();
  return builder_->from_client(fb::CreateCommand(out, message.seat, encode_text(out, message.text),
                                                 message.typed, message.sequence));
}

ByteView Encoder::encode(const Chat& message) {
  auto& out = builder_->start();
  return builder_->from_client(
      fb::CreateChat(out, message.seat, encode_text(out, message.text), message.team));
}

ByteView Encoder::encode(const Leave& message) {
  auto& out = builder_->start();
  return builder_->from_client(
      fb::CreateLeave(out, message.seat, encode_text(out, message.forfeit)));
}

ByteView Encoder::encode(const Ping& message) {
  return builder_->from_client(fb::CreatePing(builder_->start(), message.stamp));
}

ByteView Encoder::encode(const Resync& message) {
  return builder_->from_client(
      fb::CreateResync(builder_->start(), message.snapshots, message.next_event_tick));
}

ByteView Encoder::encode(const MapRequest& message) {
  return builder_->from_client(
      fb::CreateMapRequest(builder_->start(), message.hash, message.offset, message.ready));
}

ByteView Encoder::encode(const MapPart& message) {
  auto& out = builder_->start();
  return builder_->from_server(
      fb::CreateMapPart(out, message.hash, message.offset, encode_bytes(out, message.bytes)));
}

ByteView Encoder::encode(const Welcome& message) {
  auto& out = builder_->start();
  const auto match = encode_text(out, message.match);
  const auto match_id = encode_text(out, message.match_id);
  const auto game = encode_text(out, message.game);
  const auto seats = encode_list(out, message.seats, [&](const SeatGrant& seat) {
    const auto name = encode_text(out, seat.name);
    return fb::CreateSeatGrant(out, seat.seat, name, builder_->secret(seat.secret), seat.received,
                               seat.commands);
  });
  const auto settings = encode_list(out, message.settings, [&](const SettingValue& setting) {
    const auto name = encode_text(out, setting.name);
    return fb::CreateMatchSetting(out, name, encode_text(out, setting.text));
  });
  const auto bindings = reprise::encode(out, message.bindings);
  const auto description = reprise::encode(out, message.description);
  const auto setup = message.setup.empty() ? 0 : encode_bytes(out, message.setup);
  const auto refusal = encode_text(out, message.rollback_refusal);
  const auto maps = encode_list(out, message.maps, [&](const MapOffer& offer) {
    return fb::CreateMapOffer(out, encode_text(out, offer.level), offer.hash, offer.size);
  });

  fb::WelcomeBuilder welcome(out);
  welcome.add_protocol(message.protocol);
  welcome.add_match_name(match);
  welcome.add_match_id(match_id);
  welcome.add_epoch(message.epoch);
  welcome.add_game(game);
  welcome.add_rules_version(message.rules_version);
  welcome.add_engine_rules(message.engine_rules);
  welcome.add_tick_rate(static_cast<std::uint16_t>(message.tick_rate));
  welcome.add_tick(message.tick);
  welcome.add_snapshot_interval(static_cast<std::uint16_t>(message.snapshot_interval));
  welcome.add_step_mode(message.step_mode);
  welcome.add_paused(message.paused);
  welcome.add_silence_ms(message.silence_ms);
  welcome.add_grace_ms(message.grace_ms);
  welcome.add_seat_count(static_cast<std::uint16_t>(message.seat_count));
  welcome.add_seats(seats);
  welcome.add_settings(settings);
  welcome.add_bindings(bindings);
  welcome.add_description(description);
  welcome.add_messages(message.messages);
  welcome.add_events_from(message.events_from);
  welcome.add_setup(setup);
  welcome.add_rollback_refusal(refusal);
  welcome.add_maps(maps);
  welcome.add_brief(message.brief);
  return builder_->from_server(welcome.Finish());
}

ByteView Encoder::encode(const Snapshot& message) {
  if (message.brief) {
    pack_brief(message, builder_->packed);
    return builder_->packed;
  }
  pack_snapshot(message, builder_->packed);
  return builder_->bodiless(builder_->packed, message.events, message.records);
}

ByteView Encoder::encode(const Events& message) { return builder_->bodiless({}, message.batch); }

ByteView Encoder::encode(const Receipt& message) {
  return builder_->from_server(
      fb::CreateReceipt(builder_->start(), message.seat, message.commands));
}

ByteView Encoder::encode(const Said& message) {
  auto& out = builder_->start();
  const auto name = encode_text(out, message.name);
  const auto text = encode_text(out, message.text);
  return builder_->from_server(fb::CreateSaid(out, message.seat, name, text, message.team,
                                              message.tick, encode_text(out, message.refusal)));
}

ByteView Encoder::encode(const Pong& message) {
  return builder_->from_server(
      fb::CreatePong(builder_->start(), message.stamp, message.tick, message.late));
}

ByteView Encoder::encode(const Pause& message) {
  return builder_->from_server(fb::CreatePause(builder_->start(), message.paused, message.tick));
}

ByteView Encoder::encode(const Released& message) {
  return builder_->from_server(fb::CreateReleased(builder_->start(), message.seat));
}

ByteView Encoder::encode(const Result& message) {
  auto& out = builder_->start();
  return builder_->from_server(
      fb::CreateResult(out, message.ticks, reprise::encode(out, message.result)));
}

ByteView Encoder::encode(const Goodbye& message) {
  auto& out = builder_->start();
  return builder_->from_server(fb::CreateGoodbye(out, static_cast<fb::Farewell>(message.code),
                                                 encode_text(out, message.reason)));
}

}  // namespace reprise::wire
