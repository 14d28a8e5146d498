#pragma once

#include "reprise/client.h"
#include "reprise/client.hpp"
#include "wire/messages.hpp"

namespace reprise::c_api {

/// A caller's options, checked.
struct Options {
  explicit Options(const reprise_options& given);

  ClientOptions client;
  std::vector<wire::Secret> secrets;  ///< one for each player; empty for a new seat
  bool own_link = false;
};

/// The seat's number, a colon, and the secret in hexadecimal.
std::string spell_claim(SeatId seat, const wire::Secret& secret);

}  // namespace reprise::c_api
