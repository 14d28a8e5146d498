#pragma once

#include <boost/container/static_vector.hpp>

#include "hosting/chat.hpp"
#include "hosting/event_post.hpp"
#include "hosting/map_delivery.hpp"
#include "hosting/seating.hpp"
#include "replication/record_feed.hpp"
#include "replication/replicator.hpp"

namespace reprise::hosting {

/// One connection to a match, and the seats that it drives. With none, it is a spectator.
class Member {
 public:
  /// What the members of one match share.
  struct Shared {
    const MatchParts& match;
    Seating& seating;
    const EventPost& events;
    std::function<void(const Speech&)> pass_on;  ///< to every member
    std::uint32_t epoch = 0;
    Replicator replicator{match.simulation};
    RecordLog records{match.simulation};
  };

  /// Sends the Welcome.
  Member(Shared& shared, std::unique_ptr<Peer> peer, std::span<Seat* const> seats,
         const wire::Hello& hello);

  /// Takes all that the client has sent, and notices its end.
  void read(Instant now);
  /// Holds it to the limits on silence, on answers, and on falling behind with events.
  void check_limits(Instant now);
  /// The time until now does not count against those limits.
  void excuse(Instant now) { excused_until_ = now; }
  /// Or a rollback client's records. With the events and receipts that are due.
  void send_snapshot(Connection::Delivery delivery);
  void send_events(EventFeed::Room room);
  void hear(const Speech& speech);
  void send_pause();
  void send_result(const wire::Result& result);

  /// Ends the connection, and leaves its seats as they are.
  void close(const wire::Goodbye& goodbye);
  /// Ends the connection. Its seats may be reclaimed, unless the line-up is fixed.
  void drop(const wire::Goodbye& goodbye, Instant now);
  /// Ends the connection and its seats.
  void expel(const std::string& why);
  /// Lets go of a seat that another connection has reclaimed. False if it is not this one's.
  bool hand_over(Seat& seat);

  /// It is out of the match. Only `read` may still be called, and answers pings.
  bool gone() const { return gone_; }
  /// Its last message has left too, so it may be destroyed.
  bool closed() const { return !peer_; }
  bool spectates() const { return granted_.empty(); }
  /// It has joined or asked anew, and has been sent no state since.
  bool awaits_state() const { return !shown_; }
  bool needs_each_tick() const;
  bool drives(const Seat& seat) const;
  Connection& connection() { return peer_->connection(); }
  const Feed& feed() const { return feed_; }
  std::optional<Tick> owed_records_from() const {
    return records_ ? records_->first_needed() : std::nullopt;
  }
  /// None for a client that does not listen, or that makes its events from records.
  std::optional<Tick> owed_events_from() const {
    return events_ ? std::optional(events_->next_tick()) : std::nullopt;
  }

 private:
  template <class T>
  using PerSeat = boost::container::static_vector<T, wire::max_seats_per_connection>;

  void take(wire::Actions& actions);
  void take(wire::Command& command);
  void take(wire::Chat& chat);
  void take(const wire::Leave& leave);
  void take(const wire::Ping& ping);
  void take(const wire::Hello& hello);
  void take(const wire::Resync& resync);
  void take(const wire::MapRequest& request);
  void bound(InputEvent& event) const;
  /// Null if the seat has been given up. Throws Refusal if it was never this connection's.
  Seat* own_seat(SeatId id) const;
  bool has_answered() const;
  bool may_lose_snapshots() const {
    return !lossless_ && match_.terms.snapshot_delivery == Connection::Delivery::latest;
  }
  std::optional<wire::Goodbye> missed_events() const;
  std::string rollback_refusal() const;
  /// A keyframe or a setup must leave room in the queue for what follows it.
  bool fits_queue(ByteView bytes) const {
    return bytes.size() <= match_.context.config.limits.send_queue_bytes / 2;
  }
  /// Each gives the way to send it. The first gives none if there is nothing to send.
  std::optional<Connection::Delivery> write_records(wire::Snapshot& message,
                                                    Connection::Delivery delivery);
  Connection::Delivery write_state(wire::Snapshot& message, Connection::Delivery delivery);
  bool write_events(EventFeed::Room room, Bytes& batch);
  void resume_events(Tick from);
  void send_last_keyframe();
  void send_receipts();
  void disconnect(const std::string& why, Instant now);
  void hang_up();
  void start_feed();
  wire::Welcome welcome() const;

  Shared& shared_;
  const MatchParts& match_;
  std::unique_ptr<Peer> peer_;
  PerSeat<SeatId> granted_;  ///< as in the Welcome
  PerSeat<Seat*> seats_;     ///< the same, with null for one that was given up
  PerSeat<SeatId> held_;     ///< those whose state and events it is shown
  /// Beside `seats_`: the last Receipt, for a seat that numbers its commands.
  PerSeat<std::optional<std::uint32_t>> receipts_;
  bool lossless_;
  bool listens_;
  bool reads_brief_;
  bool gone_ = false;
  std::optional<Tick> shown_;
  Instant excused_until_{};
  Feed feed_;
  std::optional<RecordFeed> records_;  ///< in place of `feed_`, if it plays by rollback
  std::optional<EventFeed> events_;
  std::optional<MapDelivery> maps_;  ///< until it has them all
};

}  // namespace reprise::hosting
