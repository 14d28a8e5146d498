#pragma once

#include "link/link.hpp"
#include "reprise/client.h"

namespace reprise::c_api {

/// The link and the clock of a client whose program has its own of both.
class OwnLink {
 public:
  /// This must outlive the sockets that it makes.
  ClientLink::Dial dial();

  Instant now() const { return now_; }
  void pass(double seconds);

  void receive(ByteView bytes);
  void lose(std::string_view reason);
  reprise_link take(Instant deadline);

 private:
  class Socket;

  Instant now_ = std::chrono::hours(1);
  std::uint32_t number_ = 0;
  bool open_ = false;
  std::optional<std::string> lost_;
  Bytes received_;
  Bytes to_send_;
  Bytes taken_;
};

}  // namespace reprise::c_api
