#pragma once

#include <boost/container/static_vector.hpp>

#include "hosting/peer.hpp"
#include "hosting/seating.hpp"
#include "replication/replicator.hpp"

namespace reprise::hosting {

/// What the members of one match share.
struct Room {
  Context& context;
  Listing& listing;
  const Simulation& simulation;
  Seating& seating;
  std::uint32_t epoch = 0;
  int snapshot_interval = 1;
  Replicator replicator{simulation};
};

/// One connection to a match, and the seats that it drives. With none, it is a spectator.
class Member {
 public:
  /// Sends the Welcome.
  Member(Room& room, std::unique_ptr<Peer> peer, std::span<Seat* const> seats);

  /// Takes all that the client has sent, and notices its silence or its end.
  void read(Instant now);
  void send_snapshot(Connection::Delivery delivery);
  void send_pause();
  /// The last snapshot, and the result.
  void send_result(const wire::Result& result);

  /// Ends the connection, and leaves its seats as they are.
  void close(const wire::Goodbye& goodbye);
  /// Ends the connection. Its seats may be reclaimed, or in step mode they forfeit.
  void drop(const wire::Goodbye& goodbye, Instant now);
  /// Ends the connection and its seats. In step mode they forfeit.
  void expel(const std::string& why);
  /// Lets go of a seat that another connection has reclaimed. False if it is not this one's.
  bool hand_over(Seat& seat);

  /// Once it has gone, nothing but this may be called.
  bool gone() const { return !peer_; }
  bool spectates() const { return granted_.empty(); }
  bool drives(const Seat& seat) const;
  bool has_answered() const;
  Connection& connection() { return peer_->connection(); }
  const Feed& feed() const { return feed_; }

 private:
  template <class T>
  using PerSeat = boost::container::static_vector<T, wire::max_seats_per_connection>;

  void take(wire::Actions& actions);
  void take(wire::Command& command);
  void take(const wire::Leave& leave);
  void take(const wire::Ping& ping);
  void take(const wire::Hello& hello);
  void bound(InputEvent& event) const;
  /// Null if the seat has been given up. Throws Refusal if it was never this connection's.
  Seat* own_seat(SeatId id) const;
  void notice_silence(Instant now);
  void disconnect(const std::string& why, Instant now);
  void hang_up();
  void start_feed();
  wire::Welcome welcome() const;
  bool stepping() const { return room_.context.config.step.enabled; }

  Room& room_;
  std::unique_ptr<Peer> peer_;
  PerSeat<SeatId> granted_;  ///< as in the Welcome
  PerSeat<Seat*> seats_;     ///< the same, with null for one that was given up
  bool lossless_;
  std::optional<Tick> shown_;
  Feed feed_;
};

}  // namespace reprise::hosting
