#include "hosting/peer.hpp"

#include <algorithm>

#include "access/ip_address.hpp"

namespace reprise::hosting {
namespace {

/// A link that stalls delivers all that it held at once.
constexpr double burst_seconds = 4;

}  // namespace

wire::Encoder& thread_encoder() {
  thread_local wire::Encoder encoder;
  return encoder;
}

Peer::Peer(std::unique_ptr<Connection> connection, ConnectionCounts& counts, Context& context)
    : connection_(std::move(connection)),
      ticket_(counts, connection_->address()),
      context_(context),
      last_heard_(context.environment.now()),
      refilled_(last_heard_),
      allowance_(burst_seconds * static_cast<double>(context.config.limits.messages_per_second)) {
  context.metrics.connections.add();
}

void Peer::check_counts() const {
  const Limits& limits = context_.config.limits;
  if (ticket_.in_all() > limits.connections) {
    throw Refusal(
        wire::Farewell::server_full,
        "the server is at its limit of " + std::to_string(limits.connections) + " connections");
  }
  if (ticket_.from_address() > limits.connections_per_address &&
      (limits.limit_loopback || !is_loopback(connection_->address()))) {
    throw Refusal(wire::Farewell::server_full, "the server takes " +
                                                   std::to_string(limits.connections_per_address) +
                                                   " connections from one address at most");
  }
}

bool Peer::receive(wire::ClientMessage& message, Instant now) {
  const ByteView bytes = connection_->receive();
  if (bytes.empty()) {
    // A quiet client saves nothing up.
    refilled_ = std::max(refilled_, now - std::chrono::seconds(1));
    const Connection::Status status = connection_->status();
    if (status == Connection::Status::oversized) {
      throw Refusal(wire::Farewell::bad_message,
                    "a message is larger than the limit of " +
                        std::to_string(wire::max_client_message_bytes) + " bytes");
    }
    if (status == Connection::Status::backlogged) {
      throw Refusal(wire::Farewell::too_slow, "the client does not read what it is sent");
    }
    return false;
  }
  context_.metrics.bytes_received.add(bytes.size());
  spend_allowance(now);
  last_heard_ = now;
  try {
    wire::decode(bytes, message);
  } catch (const DecodeError& error) {
    throw Refusal(wire::Farewell::bad_message, std::string("bad message: ") + error.what());
  }
  return true;
}

void Peer::spend_allowance(Instant now) {
  const std::size_t limit = context_.config.limits.messages_per_second;
  if (now > refilled_) {
    // The cap comes before the refill: if the server itself stalled, the backlog is its own doing.
    const auto rate = static_cast<double>(limit);
    allowance_ = std::min(allowance_, burst_seconds * rate) +
                 (rate * std::chrono::duration<double>(now - refilled_).count());
    refilled_ = now;
  }
  allowance_ -= 1;
  if (allowance_ < 0) {
    throw Refusal(wire::Farewell::flooding,
                  "more than " + std::to_string(limit) + " messages a second");
  }
}

void Peer::send_bytes(ByteView message, Connection::Delivery delivery) {
  has_sent_ = true;
  context_.metrics.bytes_sent.add(message.size());
  connection_->send(message, delivery);
}

void Peer::refuse(const Refusal& refusal, const std::string& match) {
  if (refusal.result) {
    send_bytes(thread_encoder().encode(*refusal.result), Connection::Delivery::reliable);
  }
  send_bytes(thread_encoder().encode(wire::Goodbye{refusal.code, refusal.what()}),
             Connection::Delivery::reliable);
  report(refusal, match);
}

void Peer::report(const Refusal& refusal, const std::string& match) const {
  context_.metrics.refusals.add();
  context_.report({.kind = HostEvent::Kind::refused,
                   .match = match,
                   .detail = refusal.what(),
                   .address = connection_->address()});
}

}  // namespace reprise::hosting
