#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reprise/floats.hpp"
#include "reprise/input/bindings.hpp"
#include "reprise/input/record.hpp"
#include "reprise/io_error.hpp"
#include "reprise/received_event.hpp"
#include "reprise/replica.hpp"
#include "reprise/simulation.hpp"
#include "reprise/state/spelling.hpp"

namespace reprise {

/// A worse network than the real one, for trying a game out.
struct LinkConditions {
  std::chrono::milliseconds round_trip{0};  ///< added, half each way
  std::chrono::milliseconds jitter{0};      ///< each packet is up to this much later still
  double loss = 0;  ///< from 0 to 1, each way. Over TCP, a lost packet stalls those behind it.
  std::uint64_t seed = 1;
};

/// One seat to ask for.
struct PlayerOptions {
  std::string name = "Player";
  std::optional<SeatId> seat;  ///< none for the lowest that is free
};

/// Where and how to connect. Only `address` is needed.
struct ClientOptions {
  std::string address;  ///< HOST:PORT
  std::string match;    ///< empty for any match that has room
  std::string token;
  /// One seat for each: several make a split screen, and none a spectator.
  std::vector<PlayerOptions> players{PlayerOptions{}};
  bool udp = false;
  /// Has `scene` predict this client's pawns and interpolate the rest. A client that reads
  /// only `replica` should turn it off.
  bool predict = true;
  /// Asks for shots to be judged against what `scene` showed.
  bool lag_compensation = true;
  std::chrono::milliseconds connect_timeout{5'000};  ///< until the server lets this client in
  /// How long to try to take the seats back after the link drops. Zero never tries.
  std::chrono::milliseconds reconnect_timeout{30'000};
  LinkConditions link;
  /// Called from `poll` just before each tick's frame is sealed, so that what it sends applies on
  /// that tick. Not called in step mode.
  std::function<void(Tick)> before_frame;
  /// Asks for the game's events and for chat. A client that reads neither should turn it off.
  bool listen = true;
  /// The games whose code this client has. With the match's among them, it predicts that game's
  /// pawn steps too, and can roll back. They must outlive the client.
  std::vector<const Game*> games{};

  struct Rollback {
    bool enabled = false;
    /// Where it cannot roll back, it plays by snapshots. Otherwise it fails.
    bool fall_back = true;
    /// Has `events` bring each as soon as it is predicted, and then how it turned out.
    bool predict_events = false;
    /// Shows the player's own input so much later, and so guesses that much less. At most 1 s.
    std::chrono::milliseconds input_delay{0};
    /// How far past the server's last record it may guess. At most 2 s.
    std::chrono::milliseconds max_ahead{500};
  };
  Rollback rollback{};

  /// The server's public key, unless `token` ends in `~` and that. With one, the client needs
  /// `udp`, and tells nothing to whoever cannot prove it.
  std::string server_key{};
};

/// How a connection stands.
enum class ClientStatus : std::uint8_t {
  connecting,
  playing,  ///< the first snapshot has come
  reconnecting,
  ended,   ///< the match is over, the server has closed it, or this client has left
  failed,  ///< `Client::problem` says why
};

/// What the server said of the match when it let this client in.
struct JoinedMatch {
  std::string name;
  std::string game;
  int tick_rate = 60;
  bool step_mode = false;
  Bindings bindings;
  std::vector<SeatId> seats;  ///< one for each of `ClientOptions::players`
  std::uint32_t engine_rules = 1;
  bool rollback = false;  ///< this client plays it by rollback
  /// If it predicts less than its options ask for, why.
  std::string prediction_problem{};
};

/// Totals since the client was made.
struct ClientStats {
  std::uint64_t frames_sent = 0;
  std::uint64_t late_frames = 0;  ///< applied after the tick that they were meant for
  std::uint64_t snapshots = 0;
  std::uint64_t bytes_up = 0;  ///< as given to the socket
  std::uint64_t bytes_down = 0;
  std::uint64_t reconnects = 0;
  std::uint64_t dropped_datagrams = 0;  ///< forged, repeated, cut short or stray
  std::uint64_t predictions = 0;        ///< predicted positions checked against a snapshot
  std::uint64_t corrections = 0;        ///< those that had to be moved
  /// The latest measurement, and how many there have been.
  struct Timing {
    std::chrono::microseconds latest{0};
    std::uint64_t samples = 0;
  };
  Timing round_trip;
  Timing input_delay;  ///< from sending a frame to the first snapshot that shows it applied
  std::uint64_t rollbacks = 0;
  std::uint64_t rolled_back_ticks = 0;
  std::uint64_t desyncs = 0;
};

/// Where to draw an actor.
struct Pose {
  ActorId actor;
  Transform transform;
  bool predicted = false;
  /// What to know its picture by. It is the actor's id, unless a rollback has renumbered actors.
  std::uint32_t identity = 0;
  /// Only an actor with a `Roll` has one, and then its collider turns with it.
  std::optional<Angle> roll{};
};

/// A connection to a match. It has no thread: all its work is done in `poll`, which never blocks.
///
///     Client client = Client::connect({.address = "127.0.0.1:7777"});
///     while (client.active()) {
///       client.send(InputEvent::down(control("KeyW")));
///       client.poll();
///       draw(client.scene(), client.replica());
///     }
class Client {
 public:
  using Event = detail::ReceivedEvent;
  enum class ChatTo : std::uint8_t { all, team };
  struct ChatLine {
    SeatId seat = 0;  ///< the speaker's
    std::string name;
    std::string text;
    bool team = false;
    Tick tick = 0;
    /// If not empty, this client said it, and nobody heard, for this reason.
    std::string refusal;
  };

  /// Starts to connect. Throws InputError for options that cannot be right.
  explicit Client(ClientOptions options);
  /// Also waits for the first snapshot. Throws IoError, with the reason, if it does not come.
  static Client connect(ClientOptions options);
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  /// Leaves the match.
  ~Client();

  /// Queues an event for the next frame. `player` is an index into `ClientOptions::players`.
  /// Throws InputError for an event that is not valid.
  void send(const InputEvent& event, std::size_t player = 0);
  /// Sends the game mode a line of text, behind the events queued so far. It is applied once,
  /// even if the link drops or the server restarts. Throws InputError if it is not one line.
  void command(std::string_view text, std::size_t player = 0);
  /// The same for a typed command, by name as in `Move units=[4,5] to=[1,0,2]`, or by type.
  /// Throws InputError if the server's game would not take it, or until `match` is known.
  void send_command(std::string_view text, std::size_t player = 0);
  template <detail::Named Command>
  void send_command(const Command& command, std::size_t player = 0) {
    send_command(detail::spell_command(command), player);
  }
  /// How many the server has yet to confirm. To leave before this is 0 may lose them.
  std::size_t commands_waiting(std::size_t player = 0) const;
  /// Throws InputError unless it is one line of at most 512 bytes.
  void say(std::string_view text, ChatTo to = ChatTo::all, std::size_t player = 0);
  /// Reads what has come, sends the frames that are due, and reconnects if it must.
  /// Call it at least once a tick. True if `replica` has changed.
  bool poll();
  /// Sleeps until one of the clients has something for `poll` to do, or for `limit` at most.
  /// Straight afterwards, polling one that has nothing to do makes no system call.
  static void wait(std::span<Client* const> clients, std::chrono::microseconds limit);
  void wait(std::chrono::microseconds limit);
  /// Gives the seats up.
  void leave();
  /// Gives one seat up, but keeps its player in the result as having lost for this reason.
  void forfeit(std::string_view reason, std::size_t player = 0);

  /// In step mode: whether the match is waiting for this client to answer the last snapshot.
  bool awaiting_answer() const;
  /// In step mode: sends the queued events as that answer.
  void answer();

  ClientStatus status() const;
  /// Neither ended nor failed.
  bool active() const;
  /// Why it failed or ended, in one line.
  const std::string& problem() const;
  /// Empty until the server has let this client in.
  const JoinedMatch& match() const;
  /// Set once the server has sent it.
  const std::optional<MatchResult>& result() const;
  const ClientStats& stats() const;

  /// What the last `poll` brought, in order. Read them after each, since the next forgets them.
  std::span<const Event> events() const;
  std::span<const ChatLine> chat() const;

  /// The newest state that the server has sent. Valid until the next `poll`.
  const Replica& replica() const;
  /// Under rollback, the state that `scene` shows. Otherwise it is `replica`.
  const Replica& predicted() const;
  /// Under rollback, these two as the game's own code sees them. Otherwise null. Each is valid
  /// until the next `poll`.
  const World* confirmed_world() const;
  const World* predicted_world() const;
  /// A file that lets the game's `diff` explain the latest desync. Empty if there has been none.
  std::span<const std::byte> desync_report() const;
  /// Every actor as of the last `poll`, in spawn order. Under rollback all are predicted. Otherwise
  /// this client's own pawns are, and the rest are interpolated a little in the past. Valid until
  /// the next `poll`.
  std::span<const Pose> scene();
  /// Where a player looks, with all that has been sent so far.
  ControlRotation aim(std::size_t player = 0) const;
  /// A player's camera over `scene`, damped and blended as by a `Director`, with its part of a
  /// split screen. `elapsed` is the time since the last call for this player. With nothing to
  /// follow, the last view stays.
  View view(std::chrono::duration<double> elapsed, std::size_t player = 0);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace reprise
