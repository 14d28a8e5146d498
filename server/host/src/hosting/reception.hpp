#pragma once

#include "hosting/peer.hpp"

namespace reprise::hosting {

/// Waits for each new connection's Hello, and judges its version, token and names.
class Reception {
 public:
  Reception(Context& context, std::function<void(Arrival)> on_arrival)
      : context_(context), on_arrival_(std::move(on_arrival)) {}

  void add(std::unique_ptr<Peer> peer);
  /// Reads the connections whose turn it is, and says when the next one's comes.
  Instant wake(Instant now);
  void refuse_all(const Refusal& refusal);

 private:
  struct Waiting {
    std::unique_ptr<Peer> peer;
    Instant next_read;
  };

  void read(Waiting& waiting, Instant now);
  /// These give the user that the token names.
  User judge(wire::Hello& hello) const;
  User apply_token(wire::Hello& hello) const;

  Context& context_;
  std::function<void(Arrival)> on_arrival_;
  std::vector<Waiting> waiting_;
};

}  // namespace reprise::hosting
