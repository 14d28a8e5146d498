#pragma once

#include <algorithm>
#include <set>
#include <utility>

#include "codec/bytes.hpp"
#include "transport/connection.hpp"
#include "wire/messages.hpp"

namespace reprise::test {

/// Stands between a host and its transports, and notes what leaves the host.
class WireTap final : public ConnectionHandler {
 public:
  explicit WireTap(ConnectionHandler& host) : host_(host) {}

  void accept(std::unique_ptr<Connection> connection) override {
    host_.accept(std::make_unique<Tapped>(std::move(connection), seen, miscounts_frames));
  }

  struct Seen {
    Tick ticks = 0;  ///< that a snapshot, a welcome or a result has told of
    std::set<SeatId> granted;
    std::optional<wire::Result> result;
    int watchers = 0;  ///< open connections that have been sent a snapshot
  };
  /// The connections may outlive the tap.
  std::shared_ptr<Seen> seen = std::make_shared<Seen>();
  /// A planted fault: a Welcome owns to fewer frames than the host has.
  bool miscounts_frames = false;

 private:
  class Tapped final : public Connection {
   public:
    Tapped(std::unique_ptr<Connection> inner, std::shared_ptr<Seen> seen, bool miscounts)
        : inner_(std::move(inner)), seen_(std::move(seen)), miscounts_(miscounts) {}
    ~Tapped() override { seen_->watchers -= watches_ ? 1 : 0; }

    ByteView receive() override { return inner_->receive(); }
    Status status() const override { return inner_->status(); }
    bool lossless() const override { return inner_->lossless(); }
    std::string address() const override { return inner_->address(); }

    void send(ByteView bytes, Delivery delivery) override {
      wire::decode(bytes, message_);
      if (const auto* snapshot = std::get_if<wire::Snapshot>(&message_)) {
        seen_->ticks = std::max(seen_->ticks, snapshot->tick + 1);
        seen_->watchers += std::exchange(watches_, true) ? 0 : 1;
      } else if (const auto* result = std::get_if<wire::Result>(&message_)) {
        seen_->ticks = std::max(seen_->ticks, result->ticks);
        seen_->result = *result;
      } else if (auto* welcome = std::get_if<wire::Welcome>(&message_)) {
        seen_->ticks = std::max(seen_->ticks, welcome->tick);
        seen_->granted.insert(welcome->seats.at(0).seat);
        if (miscounts_) {
          welcome->seats[0].received /= 2;
          inner_->send(wire::Encoder().encode(*welcome), delivery);
          return;
        }
      }
      inner_->send(bytes, delivery);
    }

   private:
    std::unique_ptr<Connection> inner_;
    std::shared_ptr<Seen> seen_;
    bool miscounts_;
    bool watches_ = false;
    wire::ServerMessage message_;
  };

  ConnectionHandler& host_;
};

}  // namespace reprise::test
