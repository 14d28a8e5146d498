#include "reprise/client.hpp"

#include <poll.h>

#include <algorithm>
#include <utility>

#include "link/system_socket.hpp"
#include "reprise/io_error.hpp"
#include "session/scene_camera.hpp"

namespace reprise {
namespace {

/// For how long after a wait that found a socket empty, a poll takes its word for it.
constexpr std::chrono::milliseconds quiet_time{10};

constexpr Fixed longest_frame_seconds = 3600;

/// Tries the server's addresses in turn. If its name cannot be found, each try says so.
ClientLink::Dial dial_server(const ClientOptions& options) {
  const Address address = Address::parse(options.address);
  if (address.port == 0) {
    reject(in_quotes(options.address) + " has port 0; give the port that the server printed");
  }
  try {
    return
        [servers = resolve_server(address), udp = options.udp, tries = std::size_t{0}]() mutable {
          return std::make_unique<SystemSocket>(servers[tries++ % servers.size()], udp);
        };
  } catch (const IoError& error) {
    return [why = std::string(error.what())]() -> std::unique_ptr<ClientSocket> {
      throw IoError(why);
    };
  }
}

}  // namespace

struct Client::Parts {
  explicit Parts(ClientOptions options)
      : link(options, dial_server(options)), session(std::move(options), steady_now()) {}
  ~Parts() {
    session.leave();
    link.abandon(session, steady_now());
  }

  /// Within `before_frame`, the poll that is under way does it.
  void flush() {
    if (!polling) {
      link.flush(session, steady_now());
    }
  }

  ClientLink link;
  ClientSession session;
  std::vector<Director> directors;  ///< one for each player, from the first `view` on
  bool polling = false;
  bool inbox_is_early = false;  ///< it was filled by `connect`, and is for the first `poll` to show
  Instant quiet_until{};
};

Client::Client(ClientOptions options) : parts_(std::make_unique<Parts>(std::move(options))) {}

Client Client::connect(ClientOptions options) {
  Client client(std::move(options));
  const auto poll_early = [&client] {
    client.poll();
    client.parts_->inbox_is_early = true;
  };
  for (poll_early(); client.active() && client.stats().snapshots == 0; poll_early()) {
    client.wait(std::chrono::seconds(1));
  }
  if (client.stats().snapshots == 0) {
    throw IoError(client.problem());
  }
  return client;
}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

bool Client::poll() {
  if (std::exchange(parts_->polling, true)) {
    fail("Client::poll was called from within before_frame");
  }
  const std::unique_ptr<bool, void (*)(bool*)> done(&parts_->polling,
                                                    [](bool* on) { *on = false; });
  if (!std::exchange(parts_->inbox_is_early, false)) {
    parts_->session.inbox().clear();
  }
  const std::uint64_t snapshots = stats().snapshots;
  const Instant now = steady_now();
  parts_->link.poll(parts_->session, now, now >= std::exchange(parts_->quiet_until, {}));
  return stats().snapshots != snapshots;
}

void Client::wait(std::span<Client* const> clients, std::chrono::microseconds limit) {
  const Instant now = steady_now();
  Instant until = now + std::min<std::chrono::microseconds>(limit, std::chrono::hours(24));
  thread_local std::vector<pollfd> watched;
  watched.clear();
  for (const Client* client : clients) {
    const Parts& parts = *client->parts_;
    until = std::min({until, parts.session.next_deadline(), parts.link.next_deadline()});
    const auto* socket = static_cast<const SystemSocket*>(parts.link.socket());
    const bool writing = socket != nullptr && socket->backlogged();
    watched.push_back({socket != nullptr ? socket->descriptor() : -1,
                       static_cast<short>(POLLIN | (writing ? POLLOUT : 0)), 0});
  }

  const Instant left = std::max(until, now) - now;
  const auto seconds = std::chrono::floor<std::chrono::seconds>(left);
  const timespec timeout{seconds.count(), (left - seconds).count()};
  if (ppoll(watched.data(), watched.size(), &timeout, nullptr) < 0) {
    return;
  }
  const Instant quiet_until = steady_now() + quiet_time;
  for (std::size_t at = 0; at < clients.size(); ++at) {
    clients[at]->parts_->quiet_until = watched[at].revents == 0 ? quiet_until : Instant::zero();
  }
}

void Client::wait(std::chrono::microseconds limit) {
  Client* const self = this;
  wait(std::span(&self, 1), limit);
}

void Client::send(const InputEvent& event, std::size_t player) {
  parts_->session.send(event, player);
}

void Client::command(std::string_view text, std::size_t player) {
  parts_->session.command(text, player);
}

void Client::send_command(std::string_view text, std::size_t player) {
  parts_->session.send_command(text, player);
}

std::size_t Client::commands_waiting(std::size_t player) const {
  return parts_->session.commands_waiting(player);
}

void Client::say(std::string_view text, ChatTo to, std::size_t player) {
  parts_->session.say(text, to, player);
}

std::span<const Client::Event> Client::events() const {
  return parts_->inbox_is_early ? std::span<const Event>() : parts_->session.inbox().events();
}

std::span<const Client::ChatLine> Client::chat() const {
  return parts_->inbox_is_early ? std::span<const ChatLine>() : parts_->session.inbox().chat();
}

void Client::leave() {
  parts_->session.leave();
  parts_->flush();
}

void Client::forfeit(std::string_view reason, std::size_t player) {
  parts_->session.forfeit(reason, player);
  parts_->flush();
}

void Client::answer() {
  parts_->session.answer(steady_now());
  parts_->flush();
}

bool Client::awaiting_answer() const { return parts_->session.awaiting_answer(); }
ClientStatus Client::status() const { return parts_->session.status(); }
bool Client::active() const { return parts_->session.active(); }
const std::string& Client::problem() const { return parts_->session.problem(); }
const JoinedMatch& Client::match() const { return parts_->session.match(); }
const std::optional<MatchResult>& Client::result() const { return parts_->session.result(); }
const ClientStats& Client::stats() const { return parts_->session.stats(); }
const Replica& Client::replica() const { return parts_->session.replica(); }
std::span<const Pose> Client::scene() { return parts_->session.scene(); }
ControlRotation Client::aim(std::size_t player) const { return parts_->session.aim(player); }

View Client::view(std::chrono::duration<double> elapsed, std::size_t player) {
  const ControlRotation facing = aim(player);  // rejects a player that this client lacks
  const std::vector<SeatId>& seats = match().seats;
  if (player >= seats.size() || seats[player] == no_seat) {
    return {};
  }
  parts_->directors.resize(seats.size());
  View shown = follow_scene(parts_->directors[player], {replica(), scene(), seats[player], facing},
                            clamp(to_fixed(elapsed.count()), 0, longest_frame_seconds));
  shown.viewport = SplitScreen(seats).viewport(seats[player]);
  return shown;
}

}  // namespace reprise
