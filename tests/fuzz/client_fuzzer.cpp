// The C API over the caller's own link. What a real host sent is recorded at start-up. The input
// spoils those messages on their way to a new client, and makes calls with odd arguments between.

#include <reprise/games.hpp>
#include <reprise/users.hpp>

#include "access/tokens.hpp"
#include "c_api/read_everything.hpp"
#include "changes.hpp"
#include "file/game_error.hpp"
#include "game/user_text.hpp"
#include "hosting/host.hpp"
#include "packed/packed_state.hpp"
#include "packed/sent_records.hpp"
#include "support/terrain.hpp"
#include "transport/message_buffer.hpp"

namespace reprise::test {
namespace {

struct Order {
  List<Vec3, 2> goals;
  Text<8> label;
};
REPRISE_COMMAND(Order, goals, label)

const std::vector<Game>& all_games() {
  static const std::vector<Game> all = [] {
    Game arena = games::arena();
    keep_users(arena).send_event<Order>().on_command<Order>(
        [](World& world, SeatId /*seat*/, const Order& order) { world.emit(order); });
    return std::vector{arena, games::kickoff(), games::paddles()};
  }();
  return all;
}

constexpr std::size_t frames = 24;
constexpr std::chrono::milliseconds frame_time{25};

/// The sound part of a frame, which is the same when it is recorded and when it is played back.
void play(reprise_client* client, std::size_t frame, std::span<const Bytes> messages) {
  for (const Bytes& message : messages) {
    reprise_link_receive(client, reinterpret_cast<const std::uint8_t*>(message.data()),
                         static_cast<std::uint32_t>(message.size()));
  }
  require(reprise_link_poll(client, std::chrono::duration<double>(frame_time).count()) !=
          REPRISE_ERROR_SYSTEM);
  reprise_key(client, 0, frame % 2 == 0 ? "KeyW" : "Mouse0", REPRISE_DOWN);
  reprise_look(client, 0, 3, 1);
  if (frame == frames / 3) {
    reprise_send_command(client, 0, "Order goals=[[1,0,2]] label=go");
    reprise_say(client, 0, "hello", 0);
  }
  reprise_answer(client);
}

ByteView take(reprise_client* client) {
  reprise_link link{.size = sizeof link};
  require(reprise_link_take(client, &link) == REPRISE_OK);
  return std::as_bytes(std::span(link.bytes, link.byte_count));
}

void read(reprise_client* client) {
  std::uint64_t sum = 0;
  require(read_everything(client, sum) != REPRISE_ERROR_SYSTEM);
  reprise_scene scene{.size = sizeof scene};
  reprise_get_scene(client, &scene);
  for (const std::uint32_t actor : std::span(scene.ids, scene.count)) {
    reprise_mesh mesh{.size = sizeof mesh};
    require(reprise_get_mesh(client, actor, &mesh) != REPRISE_ERROR_SYSTEM);
  }
}

struct Pipe {
  MessageBuffer up;
  std::vector<Bytes> down;
  std::function<void()> on_input;
};

struct HostEnd final : Connection {
  explicit HostEnd(Pipe& given) : pipe(given) {}
  ~HostEnd() override { pipe.on_input = nullptr; }

  ByteView receive() override { return pipe.up.next(); }
  void send(ByteView bytes, Delivery /*delivery*/) override {
    MessageBuffer messages(wire::max_server_message_bytes);
    messages.append(bytes);
    for (ByteView next = messages.next(); !next.empty(); next = messages.next()) {
      pipe.down.emplace_back(next.begin(), next.end());
    }
  }
  Status status() const override { return Status::open; }
  std::string address() const override { return "127.0.0.1"; }
  void settle(const HostThread& /*thread*/, std::function<void()> on_input) override {
    pipe.on_input = std::move(on_input);
  }

  Pipe& pipe;
};

struct Recording {
  Recording(const Game& game, const MatchSetup& setup, std::uint32_t wishes, bool steps = false)
      : flags(wishes), twin(game, setup) {
    const HostConfig config{.plan = {.setup = setup, .random_seed = false},
                            .step = {.enabled = steps, .players = steps ? 1 : 0},
                            .allow_rollback = true,
                            .secret = "sixteen bytes or more"};
    Pipe pipe;
    Pipe latecomer;
    Instant now{};
    hosting::Host host({&game, 1}, config,
                       {.now = [&now] { return now; },
                        .unix_time = [] { return 0; },
                        .random = [] { return 1; },
                        .request_wake = [](std::size_t) {}});
    host.accept(std::make_unique<HostEnd>(pipe));
    const auto token_of = [&](std::string_view user) {
      return mint_token(config.secret, {.expires = 1, .user = read_user(user)});
    };
    latecomer.up.append(wire::Encoder().encode(
        wire::Hello{.match = "final",
                    .token = token_of("id=bo team=1 loadout=[{name=weapon value=bow}]"),
                    .seats = {{"Bo"}}}));
    const std::string token = token_of("id=ada");
    reprise_options wanted = options();
    wanted.token = token.c_str();
    reprise_client* client = nullptr;
    require(reprise_open(&wanted, &client) == REPRISE_OK);
    for (std::size_t frame = 0; frame < frames; ++frame) {
      pipe.up.append(take(client));
      if (const std::function<void()> on_input = pipe.on_input) {
        on_input();
      }
      if (frame == frames / 2 && !steps) {
        // So that a join and a user come in records.
        host.accept(std::make_unique<HostEnd>(latecomer));
      } else if (frame == frames - 1) {
        // Or else there would be little here to spoil.
        reprise_info info{.size = sizeof info};
        reprise_get_info(client, &info);
        require(info.status == REPRISE_PLAYING && info.tick > 5 &&
                (steps || latecomer.down.size() > 1) &&
                (info.rollback != 0) == ((flags & REPRISE_ROLLBACK) != 0));
        host.stop();
      }
      now += frame_time;
      host.wake(0);
      play(client, frame, std::span(pipe.down).subspan(starts[frame]));
      starts[frame + 1] = pipe.down.size();
    }
    reprise_close(client);
    messages = pipe.down;
    // Or else the twin's hashes would be of no use.
    std::ranges::for_each(pipe.down, [this](Bytes& message) { repair_keyframe(message); });
    require(messages == pipe.down);
  }

  reprise_options options() const {
    return {.size = sizeof(reprise_options),
            .transport = REPRISE_OWN_LINK,
            .match = "final",
            .names = {"Ada"},
            .flags = flags};
  }

  /// Gives a changed keyframe the hash of its state, without which it would not be played on.
  void repair_keyframe(Bytes& message) {
    error_from([&] {
      wire::ServerMessage decoded;
      wire::decode(message, decoded);
      if (auto* sent = std::get_if<wire::Snapshot>(&decoded);
          sent && sent->records && !sent->baseline) {
        ByteReader in(sent->state);
        read_sent_hash(in);
        StateImage image;
        unpack_state(in.bytes(in.left()), twin.description(), image);
        twin.load(image);
        Bytes hash;
        write_sent_hash(twin.hash(), hash);
        std::ranges::copy(hash, message.end() - std::ssize(sent->state));
      }
    });
  }

  std::uint32_t flags;
  Simulation twin;
  std::vector<Bytes> messages;
  std::array<std::size_t, frames + 1> starts{};  ///< of each frame's messages
};

std::vector<Recording> record_all() {
  const Level level =
      level_on(Terrain({.cells = 3, .cell = 4}).draft(), {{"SpawnPoint",
                                                           {{"Transform", "position.x", "6"},
                                                            {"Transform", "position.y", "2"},
                                                            {"Transform", "position.z", "6"}}}});
  const MatchSetup on_map{.bots = 1, .settings = {{"warmup", "0"}}, .levels = {level}};
  constexpr std::uint32_t rollback = REPRISE_ROLLBACK | REPRISE_PREDICT_EVENTS;
  std::vector<Recording> all;
  all.emplace_back(all_games()[0], on_map, 0);
  all.emplace_back(all_games()[0], on_map, rollback);
  all.emplace_back(all_games()[1], MatchSetup{.settings = {{"warmup", "0"}}}, rollback);
  all.emplace_back(all_games()[2], MatchSetup{.bots = 1}, 0, true);
  return all;
}

/// Its size prefix stays true.
void splice(Bytes& message, Choices& in) {
  const ByteView body = ByteView(message).subspan(std::min(message.size(), wire::prefix_bytes));
  ByteReader old(body);
  Bytes spliced;
  ByteWriter(spliced).bytes(old.bytes(in.any<std::uint16_t>() % (body.size() + 1)));
  old.bytes(std::min<std::size_t>(in.any<std::uint8_t>(), old.left()));
  ByteWriter(spliced).bytes(bytes_of(in.text()));
  ByteWriter(spliced).bytes(old.bytes(old.left()));
  message.clear();
  ByteWriter(message).integer(static_cast<std::uint32_t>(spliced.size()));
  ByteWriter(message).bytes(spliced);
}

reprise_code call_oddly(reprise_client* client, Choices& in) {
  constexpr std::array<const char*, 7> words{nullptr,  "KeyW",  "LeftStickX",          "fire",
                                             "Health", "label", "Transform.position.x"};
  const unsigned call = in.below(22);
  const unsigned word = in.below(2 * words.size());
  // Most calls get no further with any player but the first.
  const unsigned range = in.below(4);
  const std::uint32_t index = range < 2 ? 0 : range == 2 ? in.below(32) : in.any<std::uint32_t>();
  const auto number = in.any<float>();
  const std::string own = word < words.size() ? "" : in.text();
  const char* text = word < words.size() ? words[word] : own.c_str();
  reprise_view view{.size = sizeof view};
  std::int64_t integer = 0;
  const std::uint32_t* ids = nullptr;
  const std::uint8_t* bytes = nullptr;
  std::uint32_t count = 0;
  switch (call) {
    case 0:
      return reprise_key(client, index, text, in.any<std::int8_t>());
    case 1:
      return reprise_axis(client, index, text, number);
    case 2:
      return reprise_set_action(client, index, text, number);
    case 3:
      return reprise_look(client, index, number, in.any<float>());
    case 4:
      return reprise_aim(client, index, number, in.any<float>());
    case 5:
      return reprise_release(client, index);
    case 6:
      return reprise_send_command(client, index, text);
    case 7:
      return reprise_command(client, index, text);
    case 8:
      return reprise_say(client, index, text, in.below(2));
    case 9:
      return reprise_forfeit(client, index, text);
    case 10:
      return reprise_leave(client);
    case 11:
      return reprise_link_lost(client, text);
    case 12:
      return reprise_link_poll(client, number);
    case 13:
      return reprise_use_confirmed(client, index);
    case 14:
      return reprise_get_view(client, index, number, &view);
    case 15:
      return reprise_get_view_of(client, index, number, &view);
    case 16:
      return reprise_get_integer(client, index, text, &integer);
    case 17:
      return reprise_get_text(client, index, text, &text);
    case 18:
      return reprise_get_entities(client, text, &ids, &count);
    case 19:
      return reprise_get_event_integer(client, index, text, &integer);
    case 20:
      return reprise_get_desync_report(client, &bytes, &count);
    default:
      return reprise_link_receive(client, reinterpret_cast<const std::uint8_t*>(own.data()),
                                  static_cast<std::uint32_t>(own.size()));
  }
}

/// Null if the options are refused. The transport stays, so that no socket is opened.
reprise_client* open(reprise_options options, Choices& in) {
  std::array<std::string, 3> texts;
  if (in.below(8) == 1) {
    options.flags ^= in.any<std::uint8_t>();
    for (float* value :
         {&options.connect_timeout, &options.reconnect_timeout, &options.added_round_trip,
          &options.added_jitter, &options.added_loss, &options.input_delay, &options.max_ahead}) {
      *value = in.below(4) == 1 ? in.any<float>() : 0;
    }
    std::ranges::generate(texts, [&] { return in.text(); });
    options.match = texts[0].c_str();
    options.claims[0] = texts[1].c_str();
    options.names[1] = texts[2].empty() ? nullptr : texts[2].c_str();
  }
  reprise_client* client = nullptr;
  require(reprise_open(&options, &client) != REPRISE_ERROR_SYSTEM);
  return client;
}

void play_back(Choices in) {
  static std::vector<Recording> recordings = record_all();
  Recording& recording = recordings[in.any<std::uint8_t>() % recordings.size()];
  reprise_client* client = open(recording.options(), in);
  if (client == nullptr) {
    return;
  }
  take(client);
  std::vector<Bytes> messages = recording.messages;
  std::size_t due = in.below(frames);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const std::size_t first = recording.starts[frame];
    for (; due == frame && !in.done(); due += in.below(4)) {
      Bytes& message = messages[std::min(first + in.below(4), messages.size() - 1)];
      switch (in.below(6)) {
        case 0:
        case 1:
          message = patched(message, in.bytes(3));
          recording.repair_keyframe(message);
          break;
        case 2:
          splice(message, in);
          break;
        case 3:
          message = recording.messages[in.any<std::uint8_t>() % messages.size()];
          break;
        case 4:
          require(call_oddly(client, in) != REPRISE_ERROR_SYSTEM);
          break;
        default:
          read(client);
      }
    }
    play(client, frame, std::span(messages).subspan(first, recording.starts[frame + 1] - first));
    take(client);
    if (frame == frames - 2) {
      read(client);
    }
  }
  require(reprise_close(client) == REPRISE_OK);
}

}  // namespace
}  // namespace reprise::test

std::vector<reprise::Game> reprise_linked_games() { return reprise::test::all_games(); }

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  reprise::test::play_back(reprise::test::Choices(std::as_bytes(std::span(data, size))));
  return 0;
}
