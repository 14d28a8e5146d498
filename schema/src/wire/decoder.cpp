#include <algorithm>

#include "codec/common.hpp"
#include "maps/map_format.hpp"
#include "platform/compiler.hpp"
#include "state/command_text.hpp"
#include "text/utf8.hpp"
#include "wire/brief.hpp"
#include "wire/brief_actions.hpp"
#include "wire/messages.hpp"
#include "wire/snapshots.hpp"
#include "wire_generated.h"

namespace reprise::wire {
namespace {

constexpr std::size_t max_reason_bytes = 8192;
constexpr std::size_t max_settings = 1024;
constexpr int max_tick_rate = 240;

/// What decoding one direction's messages reuses.
template <class Common>
struct Decoding {
  Gate gate{std::is_same_v<Common, Actions> ? max_client_message_bytes : max_server_message_bytes};
  Common spare;  ///< holds the commonest message's vectors while the variant holds another
};

template <class Common>
Decoding<Common>& decoding() {
  return detail::per_thread<Decoding<Common>>();
}

template <class Common, class Message>
Common& reuse(Message& message) {
  if (!std::holds_alternative<Common>(message)) {
    message = std::move(decoding<Common>().spare);
  }
  return std::get<Common>(message);
}

template <class Common, class Message>
void set_aside(Message& message) {
  if (auto* common = std::get_if<Common>(&message)) {
    decoding<Common>().spare = std::move(*common);
  }
}

/// Any bytes at all, so that the server can say just what is wrong with a name.
std::string unjudged(const flatbuffers::String* text) {
  return text == nullptr ? std::string() : text->str();
}

std::string one_line(const flatbuffers::String* text, std::size_t max_bytes,
                     std::string_view what) {
  const std::string_view line = checked_text(text, max_bytes, what);
  if (printable(line) != line) {
    malformed(std::string(what) + " holds a control character");
  }
  return std::string(line);
}

Secret secret_of(const flatbuffers::Vector<std::uint8_t>* bytes) {
  const std::size_t size = checked_size(bytes, max_secret_bytes, "bytes of secret");
  return size == 0 ? Secret() : Secret(bytes->data(), bytes->data() + size);
}

Hello read(const fb::Hello& in) {
  Hello hello;
  hello.protocol = in.protocol();
  if (hello.protocol != protocol_version) {
    return hello;  // Another version's limits are not ours to check.
  }
  hello.match = unjudged(in.match_name());
  hello.token = checked_text(in.token(), max_token_bytes, "the token");
  hello.seats =
      checked_list(in.seats(), max_seats_per_connection, "seats", [](const fb::SeatRequest& seat) {
        return SeatRequest{unjudged(seat.name()), seat.seat(), secret_of(seat.secret())};
      });
  if (const fb::Listening* from = in.listening()) {
    hello.listening = {one_line(from->match_id(), max_identifier_bytes, "the match's id"),
                       from->epoch(), from->next_tick()};
  }
  hello.rollback = in.rollback();
  hello.maps = in.maps();
  hello.brief = in.brief();
  return hello;
}

std::string required_line(const flatbuffers::String* text, std::size_t max_bytes,
                          const std::string& what) {
  std::string line = one_line(text, max_bytes, what);
  if (line.empty()) {
    malformed(what + "'s text is missing");
  }
  return line;
}

Command read(const fb::Command& in) {
  const std::size_t most = in.typed() ? max_typed_command_bytes : max_command_bytes;
  return {in.seat(), required_line(in.text(), most, "the command"), in.typed(), in.sequence()};
}

Said read(const fb::Said& in) {
  return {in.seat(),
          one_line(in.name(), max_identifier_bytes, "a player's name"),
          one_line(in.text(), max_reason_bytes, "the chat"),
          in.team(),
          in.tick(),
          one_line(in.refusal(), max_reason_bytes, "the reason")};
}

void read(const fb::Actions& in, Actions& actions) {
  actions.brief = false;
  actions.epoch = in.epoch();
  actions.acknowledged.reset();
  if (in.acknowledged() != 0) {
    actions.acknowledged = in.acknowledged() - 1;
  }

  actions.frames.clear();
  std::size_t claimed = 0;
  const auto frames = checked_size(in.frames(), max_frames_per_message, "frames");
  for (flatbuffers::uoffset_t i = 0; i < frames; ++i) {
    const fb::Frame& frame = *in.frames()->Get(i);
    if (frame.event_count() > max_events_per_frame) {
      malformed("a frame has more than " + std::to_string(max_events_per_frame) + " events");
    }
    claimed += frame.event_count();
    actions.frames.push_back({frame.sequence(), frame.tick(), frame.seat(), frame.event_count()});
  }

  actions.events.clear();
  const auto events = checked_size(in.events(), max_client_message_bytes, "events");
  if (events != claimed) {
    malformed("the frames claim " + std::to_string(claimed) + " events, but the message holds " +
              std::to_string(events));
  }
  for (flatbuffers::uoffset_t i = 0; i < events; ++i) {
    actions.events.push_back(reprise::decode(*in.events()->Get(i)));
  }
}

Welcome read(const fb::Welcome& in) {
  Welcome welcome;
  welcome.protocol = in.protocol();
  // Names get more room than today's servers give them, so that a later one may allow more.
  welcome.match = one_line(in.match_name(), max_identifier_bytes, "the match's name");
  welcome.match_id = one_line(in.match_id(), max_identifier_bytes, "the match's id");
  welcome.epoch = in.epoch();
  welcome.game = one_line(in.game(), max_identifier_bytes, "the game's name");
  welcome.rules_version = in.rules_version();
  welcome.engine_rules = in.engine_rules();
  welcome.messages = in.messages();
  welcome.brief = in.brief();
  welcome.events_from = in.events_from();
  welcome.tick_rate = in.tick_rate();
  welcome.tick = in.tick();
  welcome.snapshot_interval = in.snapshot_interval();
  welcome.step_mode = in.step_mode();
  welcome.paused = in.paused();
  welcome.silence_ms = in.silence_ms();
  welcome.grace_ms = in.grace_ms();
  welcome.seat_count = in.seat_count();
  if (welcome.tick_rate < 1 || welcome.tick_rate > max_tick_rate || welcome.snapshot_interval < 1 ||
      welcome.seat_count > max_seats) {
    malformed("the tick rate, snapshot interval or seat count is out of range");
  }
  welcome.seats =
      checked_list(in.seats(), max_seats_per_connection, "seats", [](const fb::SeatGrant& seat) {
        if (seat.seat() >= max_seats) {
          malformed("a seat is out of range");
        }
        return SeatGrant{seat.seat(),
                         one_line(seat.name(), max_identifier_bytes, "a player's name"),
                         secret_of(seat.secret()), seat.received(), seat.commands()};
      });
  welcome.settings =
      checked_list(in.settings(), max_settings, "settings", [](const fb::MatchSetting& setting) {
        return SettingValue{one_line(setting.name(), max_identifier_bytes, "a setting's name"),
                            one_line(setting.text(), max_identifier_bytes, "a setting")};
      });
  welcome.bindings = reprise::decode(required(in.bindings(), "the binding table"));
  welcome.description = reprise::decode(required(in.description(), "the description"));
  const ByteView setup = bytes_of(in.setup());
  welcome.setup.assign(setup.begin(), setup.end());
  welcome.rollback_refusal = one_line(in.rollback_refusal(), max_reason_bytes, "the reason");
  std::size_t map_bytes = 0;
  welcome.maps = checked_list(in.maps(), max_settings, "maps", [&](const fb::MapOffer& offer) {
    if (offer.size() > std::min(max_map_bytes, max_match_map_bytes - map_bytes)) {
      malformed("its maps are larger than this client's limit");
    }
    map_bytes += offer.size();
    return MapOffer{one_line(offer.level(), max_identifier_bytes, "a level's name"), offer.hash(),
                    offer.size()};
  });
  return welcome;
}

Goodbye read(const fb::Goodbye& in) {
  const bool known = *fb::EnumNameFarewell(in.code()) != 0;
  return {known ? static_cast<Farewell>(in.code()) : Farewell::other,
          printable(unjudged(in.reason()), max_reason_bytes)};
}

}  // namespace

std::string_view name_of(Farewell code) {
  return fb::EnumNameFarewell(static_cast<fb::Farewell>(code));
}

std::optional<std::size_t> message_size(ByteView bytes) {
  if (bytes.size() < prefix_bytes) {
    return std::nullopt;
  }
  // With a 32-bit size_t the sum would wrap, and a huge message would pass for a tiny one.
  constexpr std::uint32_t longest_body = UINT32_MAX - prefix_bytes;
  return prefix_bytes + std::min(ByteReader(bytes).integer<std::uint32_t>(), longest_body);
}

void decode(ByteView bytes, ClientMessage& message) {
  // The rest of the byte must be clear, so that a later version can give it a meaning.
  if (brief_kind(bytes, max_client_message_bytes) == Brief::actions &&
      (bytes[prefix_bytes] >> 2U) == std::byte{}) {
    detail::per_thread<BriefActions>().unpack(bytes, reuse<Actions>(message));
    return;
  }
  const auto& root = decoding<Actions>().gate.open<fb::ClientMessage>(bytes);
  if (root.body() == nullptr) {
    malformed("the message's body is missing");
  }
  if (const auto* actions = root.body_as_Actions()) {
    read(*actions, reuse<Actions>(message));
    return;
  }
  set_aside<Actions>(message);
  if (const auto* ping = root.body_as_Ping()) {
    message = Ping{ping->stamp()};
  } else if (const auto* hello = root.body_as_Hello()) {
    message = read(*hello);
  } else if (const auto* command = root.body_as_Command()) {
    message = read(*command);
  } else if (const auto* chat = root.body_as_Chat()) {
    message =
        Chat{chat->seat(), required_line(chat->text(), max_chat_bytes, "the chat"), chat->team()};
  } else if (const auto* resync = root.body_as_Resync()) {
    message = Resync{resync->snapshots(), resync->next_event_tick()};
  } else if (const auto* request = root.body_as_MapRequest()) {
    message = MapRequest{request->hash(), request->offset(), request->ready()};
  } else if (const auto* leave = root.body_as_Leave()) {
    message = Leave{leave->seat(), one_line(leave->forfeit(), max_command_bytes, "the reason")};
  } else {
    malformed("unknown kind of message " + std::to_string(static_cast<int>(root.body_type())) +
              ", perhaps from a newer version");
  }
}

void decode(ByteView bytes, ServerMessage& message) {
  if (const Brief kind = brief_kind(bytes, max_server_message_bytes);
      kind == Brief::snapshot || kind == Brief::records) {
    unpack_brief(bytes, reuse<Snapshot>(message));
    return;
  }
  const auto& root = decoding<Snapshot>().gate.open<fb::ServerMessage>(bytes);
  const ByteView events = bytes_of(root.events());
  if (root.snapshot() != nullptr || root.records() != nullptr) {
    auto& snapshot = reuse<Snapshot>(message);
    snapshot.records = root.snapshot() == nullptr;
    snapshot.brief = false;
    unpack_snapshot(bytes_of(snapshot.records ? root.records() : root.snapshot()), snapshot);
    snapshot.events.assign(events.begin(), events.end());
    return;
  }
  set_aside<Snapshot>(message);
  if (const auto* pong = root.body_as_Pong()) {
    message = Pong{pong->stamp(), pong->tick(), pong->late()};
  } else if (const auto* welcome = root.body_as_Welcome()) {
    message = read(*welcome);
  } else if (const auto* pause = root.body_as_Pause()) {
    message = Pause{pause->paused(), pause->tick()};
  } else if (const auto* released = root.body_as_Released()) {
    message = Released{released->seat()};
  } else if (const auto* result = root.body_as_Result()) {
    message = Result{result->ticks(), reprise::decode(required(result->result(), "the result"))};
  } else if (const auto* goodbye = root.body_as_Goodbye()) {
    message = read(*goodbye);
  } else if (const auto* receipt = root.body_as_Receipt()) {
    message = Receipt{receipt->seat(), receipt->commands()};
  } else if (const auto* said = root.body_as_Said()) {
    message = read(*said);
  } else if (const auto* part = root.body_as_MapPart()) {
    const ByteView content = bytes_of(part->bytes());
    message = MapPart{part->hash(), part->offset(), {content.begin(), content.end()}};
  } else if (!events.empty()) {
    message = Events{{events.begin(), events.end()}};
  } else {
    message = Unknown{};
  }
}

}  // namespace reprise::wire
