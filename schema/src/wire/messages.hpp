#pragma once

// The messages of wire.fbs as plain structs. The schema says what each field means.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "reprise/input/bindings.hpp"
#include "reprise/input/record.hpp"
#include "reprise/simulation.hpp"

namespace reprise::wire {

inline constexpr std::uint32_t protocol_version = 1;

inline constexpr std::size_t prefix_bytes = 4;
/// These two include the prefix.
inline constexpr std::size_t max_client_message_bytes = std::size_t{16} << 10;
inline constexpr std::size_t max_server_message_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_seats_per_connection = 4;
inline constexpr std::size_t max_frames_per_message = 256;
inline constexpr std::size_t max_events_per_frame = 128;
/// Of one seat's commands, joins and leaves. The rest wait.
inline constexpr std::size_t max_changes_per_tick = 4;
inline constexpr std::size_t max_token_bytes = 4096;
inline constexpr std::size_t max_secret_bytes = 64;
inline constexpr std::size_t max_chat_bytes = 512;
inline constexpr std::size_t max_map_part_bytes = std::size_t{64} << 10;

using Secret = std::vector<std::uint8_t>;

struct SeatRequest {
  std::string name;
  SeatId seat = no_seat;
  Secret secret;

  friend bool operator==(const SeatRequest&, const SeatRequest&) = default;
};

struct Listening {
  std::string match_id;
  std::uint32_t epoch = 0;
  Tick next_tick = 0;

  friend bool operator==(const Listening&, const Listening&) = default;
};

struct Hello {
  std::uint32_t protocol = protocol_version;
  std::string match;
  std::string token;
  std::vector<SeatRequest> seats;  ///< none to spectate
  std::optional<Listening> listening;
  bool rollback = false;
  bool maps = false;
  bool brief = false;

  friend bool operator==(const Hello&, const Hello&) = default;
};

struct Frame {
  std::uint32_t sequence = 0;
  Tick tick = 0;  ///< 0 for as soon as possible
  SeatId seat = 0;
  std::uint16_t event_count = 0;

  friend bool operator==(const Frame&, const Frame&) = default;
};

struct Actions {
  std::uint32_t epoch = 0;
  std::optional<Tick> acknowledged;  ///< the newest snapshot decoded
  std::vector<Frame> frames;
  std::vector<InputEvent> events;  ///< of each frame in turn
  bool brief = false;              ///< it travels without a FlatBuffer around it

  friend bool operator==(const Actions&, const Actions&) = default;
};

struct Command {
  SeatId seat = 0;
  std::string text;
  bool typed = false;
  std::uint32_t sequence = 0;  ///< 0 if it is not numbered

  friend bool operator==(const Command&, const Command&) = default;
};

struct Chat {
  SeatId seat = 0;
  std::string text;
  bool team = false;

  friend bool operator==(const Chat&, const Chat&) = default;
};

struct Leave {
  SeatId seat = 0;
  std::string forfeit;  ///< the reason; empty just to leave

  friend bool operator==(const Leave&, const Leave&) = default;
};

struct Ping {
  std::uint64_t stamp = 0;

  friend bool operator==(const Ping&, const Ping&) = default;
};

struct Resync {
  bool snapshots = false;
  Tick next_event_tick = 0;

  friend bool operator==(const Resync&, const Resync&) = default;
};

struct MapRequest {
  std::uint64_t hash = 0;
  std::uint32_t offset = 0;
  bool ready = false;

  friend bool operator==(const MapRequest&, const MapRequest&) = default;
};

using ClientMessage = std::variant<Hello, Actions, Command, Leave, Ping, Chat, Resync, MapRequest>;

struct SeatGrant {
  SeatId seat = 0;
  std::string name;
  Secret secret;
  std::uint32_t received = 0;
  std::uint32_t commands = 0;

  friend bool operator==(const SeatGrant&, const SeatGrant&) = default;
};

struct MapOffer {
  std::string level;
  std::uint64_t hash = 0;
  std::uint32_t size = 0;
};

struct MapPart {
  std::uint64_t hash = 0;
  std::uint32_t offset = 0;
  std::vector<std::byte> bytes;
};

struct Welcome {
  std::uint32_t protocol = protocol_version;
  std::string match;
  std::string match_id;
  std::uint32_t epoch = 0;
  std::string game;
  std::uint32_t rules_version = 0;
  int tick_rate = 60;
  Tick tick = 0;
  int snapshot_interval = 3;
  bool step_mode = false;
  bool paused = false;
  std::uint32_t silence_ms = 0;
  std::uint32_t grace_ms = 0;
  int seat_count = 0;
  std::vector<SeatGrant> seats;
  std::vector<SettingValue> settings;
  Bindings bindings;
  Description description;
  std::uint32_t engine_rules = 1;
  bool messages = false;
  Tick events_from = 0;
  std::vector<std::byte> setup{};
  std::string rollback_refusal{};
  std::vector<MapOffer> maps{};
  bool brief = false;
};

/// How far the server has come with one seat's frames.
struct SeatProgress {
  std::uint32_t applied = 0;
  /// The fewest ticks that a frame had to spare since the last snapshot; negative if it was late.
  std::optional<std::int32_t> lead;

  friend bool operator==(const SeatProgress&, const SeatProgress&) = default;
};

struct Snapshot {
  Tick tick = 0;
  std::optional<Tick> baseline;     ///< earlier than `tick`
  std::vector<SeatProgress> seats;  ///< in the order of `Welcome::seats`
  std::vector<std::byte> state;
  std::vector<std::byte> events;  ///< as in `Events`, or empty
  bool records = false;  ///< it came as `ServerMessage.records`, and `state` is as that says
  bool brief = false;    ///< it travels without a FlatBuffer around it

  friend bool operator==(const Snapshot&, const Snapshot&) = default;
};

/// A batch of events that travels with no snapshot.
struct Events {
  std::vector<std::byte> batch;
};

struct Receipt {
  SeatId seat = 0;
  std::uint32_t commands = 0;
};

struct Said {
  SeatId seat = 0;
  std::string name;
  std::string text;
  bool team = false;
  Tick tick = 0;
  std::string refusal;
};

struct Pong {
  std::uint64_t stamp = 0;
  Tick tick = 0;
  std::uint32_t late = 0;
};

struct Pause {
  bool paused = false;
  Tick tick = 0;
};

struct Released {
  SeatId seat = 0;
};

struct Result {
  Tick ticks = 0;
  MatchResult result;
};

/// The numbers are sent to clients: add to the end only.
enum class Farewell : std::uint8_t {
  other,
  match_over,
  left,
  shutting_down,
  kicked,
  replaced,
  timed_out,
  too_slow,
  bad_message,
  flooding,
  wrong_protocol,
  bad_token,
  bad_name,
  no_such_match,
  match_full,
  seat_lost,
  server_full,
  game_error,
  missed_events = 19,
};

std::string_view name_of(Farewell code);

struct Goodbye {
  Farewell code = Farewell::other;
  std::string reason;
};

/// A message from a newer server, to be skipped.
struct Unknown {};

using ServerMessage = std::variant<Unknown, Welcome, Snapshot, Pong, Pause, Released, Result,
                                   Goodbye, Events, Receipt, Said, MapPart>;

/// The length of the message that `bytes` begin with, prefix included, once the prefix is there.
/// It stops at 2^32 - 1, which is over every limit.
std::optional<std::size_t> message_size(std::span<const std::byte> bytes);

/// Makes size-prefixed messages in a buffer that it reuses. Each is valid until the next.
class Encoder {
 public:
  Encoder();
  Encoder(Encoder&&) noexcept;
  Encoder& operator=(Encoder&&) noexcept;
  ~Encoder();

  std::span<const std::byte> encode(const Hello& message);
  std::span<const std::byte> encode(const Actions& message);
  std::span<const std::byte> encode(const Command& message);
  std::span<const std::byte> encode(const Leave& message);
  std::span<const std::byte> encode(const Ping& message);
  std::span<const std::byte> encode(const Chat& message);
  std::span<const std::byte> encode(const Resync& message);
  std::span<const std::byte> encode(const MapRequest& message);

  std::span<const std::byte> encode(const Welcome& message);
  std::span<const std::byte> encode(const Snapshot& message);
  std::span<const std::byte> encode(const Pong& message);
  std::span<const std::byte> encode(const Pause& message);
  std::span<const std::byte> encode(const Released& message);
  std::span<const std::byte> encode(const Result& message);
  std::span<const std::byte> encode(const Goodbye& message);
  std::span<const std::byte> encode(const Events& message);
  std::span<const std::byte> encode(const Receipt& message);
  std::span<const std::byte> encode(const Said& message);
  std::span<const std::byte> encode(const MapPart& message);

 private:
  struct Builder;
  std::unique_ptr<Builder> builder_;
};

/// Passes one whole message, at any alignment, through the gate. Throws a runtime_error with the
/// reason if it is refused. Decoding Actions or a Snapshot over an earlier one allocates nothing.
/// The names in a Hello are left for the server to judge.
void decode(std::span<const std::byte> bytes, ClientMessage& message);
void decode(std::span<const std::byte> bytes, ServerMessage& message);

}  // namespace reprise::wire
