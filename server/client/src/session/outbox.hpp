#pragma once

#include "codec/bytes.hpp"
#include "transport/connection.hpp"
#include "wire/messages.hpp"

namespace reprise {

/// Size-prefixed messages for the server, end to end.
struct Outbox {
  template <class Message>
  void put(const Message& message, Connection::Delivery delivery = Connection::Delivery::reliable) {
    const bool may_be_lost = lossy && delivery == Connection::Delivery::latest;
    ByteWriter(may_be_lost ? latest : reliable).bytes(encoder.encode(message));
  }
  void clear() {
    reliable.clear();
    latest.clear();
  }

  bool lossy = false;
  Bytes reliable;
  Bytes latest;
  wire::Encoder encoder;
};

}  // namespace reprise
