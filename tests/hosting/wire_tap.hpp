#pragma once

#include <algorithm>
#include <set>
#include <utility>

#include "codec/bytes.hpp"
#include "fault_simulation.hpp"
#include "transport/connection.hpp"
#include "wire/messages.hpp"

namespace reprise::test {

/// Stands between a host and its transports, and notes what leaves the host.
class WireTap final : public ConnectionHandler {
 public:
  explicit WireTap(ConnectionHandler& host, Planted planted = Planted::nothing)
      : host_(host), planted_(planted) {}

  void accept(std::unique_ptr<Connection> connection) override {
    host_.accept(std::make_unique<Tapped>(std::move(connection), seen, planted_));
  }

  struct Seen {
    Tick ticks = 0;  ///< that a snapshot, events, a welcome or a result has told of
    std::set<SeatId> granted;
    std::optional<wire::Result> result;
    int watchers = 0;  ///< open connections that have been sent a snapshot
  };
  /// The connections may outlive the tap.
  std::shared_ptr<Seen> seen = std::make_shared<Seen>();

 private:
  class Tapped final : public Connection {
   public:
    Tapped(std::unique_ptr<Connection> inner, std::shared_ptr<Seen> seen, Planted planted)
        : inner_(std::move(inner)), seen_(std::move(seen)), planted_(planted) {}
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
        if (planted_ == Planted::miscounts_frames) {
          welcome->seats[0].received /= 2;
        } else if (planted_ == Planted::skips_events_on_return) {
          welcome->events_from = welcome->tick;
        }
        inner_->send(wire::Encoder().encode(*welcome), delivery);
        return;
      } else if (const auto* events = std::get_if<wire::Events>(&message_)) {
        seen_->ticks =
            std::max(seen_->ticks, static_cast<Tick>(ByteReader(events->batch).varint()));
      } else if (auto* receipt = std::get_if<wire::Receipt>(&message_);
                 receipt != nullptr && planted_ == Planted::confirms_commands_early) {
        ++receipt->commands;
        inner_->send(wire::Encoder().encode(*receipt), delivery);
        return;
      }
      inner_->send(bytes, delivery);
    }

   private:
    std::unique_ptr<Connection> inner_;
    std::shared_ptr<Seen> seen_;
    Planted planted_;
    bool watches_ = false;
    wire::ServerMessage message_;
  };

  ConnectionHandler& host_;
  Planted planted_;
};

}  // namespace reprise::test
