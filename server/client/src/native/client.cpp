#include "reprise/client.hpp"

#include <boost/container/small_vector.hpp>
#include <utility>

#include "native/system_socket.hpp"
#include "reprise/io_error.hpp"

namespace reprise {

struct Client::Parts : ClientCore {
  explicit Parts(const ClientOptions& options)
      : ClientCore(options, dial_server(options), steady_now()) {}
  ~Parts() { abandon(steady_now()); }
};

Client::Client(ClientOptions options) : parts_(std::make_unique<Parts>(options)) {}

Client Client::connect(ClientOptions options) {
  Client client(std::move(options));
  const auto poll_early = [&client] {
    client.poll();
    client.parts_->hold_inbox();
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

bool Client::poll() { return parts_->poll(steady_now()); }

void Client::wait(std::span<Client* const> clients, std::chrono::microseconds limit) {
  boost::container::small_vector<const ClientCore*, 16> cores(clients.size());
  std::ranges::transform(clients, cores.begin(),
                         [](const Client* client) { return client->parts_.get(); });
  wait_for_clients({cores.data(), cores.size()}, limit);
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

std::span<const Client::Event> Client::events() const { return parts_->events(); }
std::span<const Client::ChatLine> Client::chat() const { return parts_->chat(); }

void Client::leave() {
  parts_->session.leave();
  parts_->flush(steady_now());
}

void Client::forfeit(std::string_view reason, std::size_t player) {
  parts_->session.forfeit(reason, player);
  parts_->flush(steady_now());
}

void Client::answer() {
  parts_->session.answer(steady_now());
  parts_->flush(steady_now());
}

bool Client::awaiting_answer() const { return parts_->session.awaiting_answer(); }
ClientStatus Client::status() const { return parts_->session.status(); }
bool Client::active() const { return parts_->session.active(); }
const std::string& Client::problem() const { return parts_->session.problem(); }
const JoinedMatch& Client::match() const { return parts_->session.match(); }
const std::optional<MatchResult>& Client::result() const { return parts_->session.result(); }
const ClientStats& Client::stats() const { return parts_->session.stats(); }
const Replica& Client::replica() const { return parts_->session.replica(); }
const Replica& Client::predicted() const { return parts_->session.predicted(); }
const World* Client::confirmed_world() const { return parts_->session.confirmed_world(); }
const World* Client::predicted_world() const { return parts_->session.predicted_world(); }
ByteView Client::desync_report() const { return parts_->session.desync_report(); }
std::span<const Pose> Client::scene() { return parts_->session.scene(); }
ControlRotation Client::aim(std::size_t player) const { return parts_->session.aim(player); }

View Client::view(std::chrono::duration<double> elapsed, std::size_t player) {
  return parts_->view(scene(), elapsed.count(), player).view;
}

}  // namespace reprise
