#include "hosting/reception.hpp"

#include <algorithm>

namespace reprise::hosting {
namespace {

void judge_name(std::string_view what, const std::string& name) {
  if (const std::string problem = name_problem(name); !problem.empty()) {
    throw Refusal(wire::Farewell::bad_name, std::string(what) + " cannot be used: " + problem);
  }
}

/// Whether the Hello takes seats back. Throws Refusal if its requests do not go together.
bool reclaims_seats(const wire::Hello& hello) {
  std::size_t secrets = 0;
  for (const wire::SeatRequest& request : hello.seats) {
    secrets += request.secret.empty() ? 0 : 1;
    if (request.seat != no_seat &&
        std::ranges::count(hello.seats, request.seat, &wire::SeatRequest::seat) > 1) {
      throw Refusal(wire::Farewell::bad_message, "the Hello asks for one seat twice");
    }
  }
  if (secrets != 0 && secrets != hello.seats.size()) {
    throw Refusal(wire::Farewell::bad_message, "a Hello takes new seats or old ones, not both");
  }
  return secrets != 0;
}

}  // namespace

void Reception::add(std::unique_ptr<Peer> peer) { waiting_.push_back({std::move(peer), {}}); }

Instant Reception::wake(Instant now) {
  Instant next = Instant::max();
  for (Waiting& waiting : waiting_) {
    if (waiting.next_read <= now) {
      read(waiting, now);
    }
    if (waiting.peer) {
      next = std::min(next, waiting.next_read);
    }
  }
  std::erase_if(waiting_, [](const Waiting& waiting) { return !waiting.peer; });
  return next;
}

void Reception::read(Waiting& waiting, Instant now) {
  using namespace std::chrono_literals;
  const std::chrono::milliseconds patience = context_.config.limits.handshake;
  const Instant waited = now - waiting.peer->last_heard();
  wire::ClientMessage message;
  User user;
  try {
    if (!waiting.peer->receive(message, now)) {
      if (waiting.peer->closed()) {
        waiting.peer.reset();
      } else if (waited >= patience) {
        throw Refusal(wire::Farewell::timed_out,
                      "no Hello came within " + std::to_string(patience.count()) + " ms");
      }
      // A prompt client is answered promptly, and idle ones cost ever less.
      const Instant pause = waited < 16ms ? 2ms : waited < 250ms ? 10ms : 100ms;
      waiting.next_read = (now / pause + 1) * pause;
      return;
    }
    if (!std::holds_alternative<wire::Hello>(message)) {
      throw Refusal(wire::Farewell::bad_message, "the first message must be a Hello");
    }
    user = judge(std::get<wire::Hello>(message));
  } catch (const Refusal& refusal) {
    std::exchange(waiting.peer, nullptr)->refuse(refusal);
    return;
  }
  on_arrival_({.peer = std::move(waiting.peer),
               .hello = std::get<wire::Hello>(std::move(message)),
               .user = user});
}

User Reception::judge(wire::Hello& hello) const {
  if (hello.protocol != wire::protocol_version) {
    throw Refusal(wire::Farewell::wrong_protocol,
                  "the client speaks protocol " + std::to_string(hello.protocol) +
                      " and this server speaks " + std::to_string(wire::protocol_version) +
                      (hello.protocol > wire::protocol_version ? "; update the server"
                                                               : "; update the client"));
  }
  if (!hello.match.empty()) {
    judge_name("the match's name", hello.match);
  }
  // A seat's secret is proof enough, and the token that won the seat may have expired since.
  if (reclaims_seats(hello)) {
    return {};
  }
  const User user = apply_token(hello);
  for (const wire::SeatRequest& request : hello.seats) {
    judge_name("the player's name", request.name);
  }
  return user;
}

User Reception::apply_token(wire::Hello& hello) const {
  const HostConfig& config = context_.config;
  if (config.secret.empty() || (config.open && hello.token.empty())) {
    return {};
  }
  Claims claims;
  try {
    claims = context_.keyring.check(hello.token, context_.environment.unix_time());
  } catch (const InputError& error) {
    throw Refusal(wire::Farewell::bad_token, error.what());
  }
  if (!claims.match.empty()) {
    if (!hello.match.empty() && hello.match != claims.match) {
      throw Refusal(wire::Farewell::bad_token,
                    "the token is for another match, " + in_quotes(claims.match));
    }
    hello.match = claims.match;
  }
  for (wire::SeatRequest& request : hello.seats) {
    request.name = claims.name.empty() ? request.name : claims.name;
  }
  return claims.user;
}

void Reception::refuse_all(const Refusal& refusal) {
  for (const Waiting& waiting : waiting_) {
    waiting.peer->refuse(refusal);
  }
  waiting_.clear();
}

}  // namespace reprise::hosting
