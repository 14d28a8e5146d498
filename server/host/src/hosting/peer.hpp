#pragma once

#include <optional>

#include "access/connection_counts.hpp"
#include "hosting/context.hpp"
#include "wire/messages.hpp"

namespace reprise::hosting {

/// Thrown to end one connection, which is told why.
struct Refusal : std::runtime_error {
  Refusal(wire::Farewell kind, const std::string& why,
          std::shared_ptr<const wire::Result> ending = {})
      : std::runtime_error(why), code(kind), result(std::move(ending)) {}

  wire::Farewell code;
  std::shared_ptr<const wire::Result> result;  ///< of the match that it came back for
};

/// For a match that another process is about to resume. Every released client retries this code.
inline wire::Goodbye suspension_goodbye() {
  return {wire::Farewell::timed_out, "the server is restarting; connect again"};
}

inline Refusal ban_refusal(const std::string& match) {
  return {wire::Farewell::kicked,
          "the operator has banned this user from match " + in_quotes(match)};
}

/// What clients are told when game code fails. Its own words may tell of hidden state.
inline std::string failure_notice(Tick tick) {
  return "the game's code failed on tick " + std::to_string(tick);
}

/// The encoder that this thread's connections share.
wire::Encoder& thread_encoder();

/// A connection in terms of decoded messages, held to the limits on their size and rate.
class Peer {
 public:
  Peer(std::unique_ptr<Connection> connection, ConnectionCounts& counts, Context& context);

  /// Throws Refusal if there are too many connections.
  void check_counts() const;

  /// Decodes the next message, or gives false if there is none for now. Throws Refusal.
  bool receive(wire::ClientMessage& message, Instant now);
  bool closed() const { return connection_->status() == Connection::Status::closed; }
  Instant last_heard() const { return last_heard_; }
  /// Lets so many more messages past the rate limit, as answers to one of ours.
  void expect_answers(std::size_t count) { allowance_ += static_cast<double>(count); }

  /// At once. What tells of a match goes through its Outbox.
  void send_bytes(ByteView message, Connection::Delivery delivery);
  bool has_sent() const { return has_sent_; }
  /// Says goodbye, and reports it.
  void refuse(const Refusal& refusal, const std::string& match = {});
  void report(const Refusal& refusal, const std::string& match) const;

  Connection& connection() { return *connection_; }

 private:
  void spend_allowance(Instant now);

  std::unique_ptr<Connection> connection_;
  ConnectionCounts::Ticket ticket_;
  Context& context_;
  Instant last_heard_;
  Instant refilled_;
  double allowance_;  ///< in messages
  bool has_sent_ = false;
};

/// A client that has said hello, on its way to a match.
struct Arrival {
  std::unique_ptr<Peer> peer;
  wire::Hello hello;
  bool rerouted = false;  ///< the first match that it was sent to had just ended
  User user{};            ///< of its first seat. Any others are guests
  bool returns = false;   ///< that user has a seat in the match already

  std::string user_id() const { return std::string(user.id.view()); }
  bool spectates() const { return hello.seats.empty(); }
  bool reclaims() const { return !spectates() && !hello.seats.front().secret.empty(); }
};

}  // namespace reprise::hosting
