#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "chunks/chunks.hpp"
#include "reprise/users.hpp"

namespace reprise {

class JsonWriter;

/// Someone for whom a seat is held.
struct ExpectedUser {
  User user;
  std::string name;  ///< empty for whatever its token or its client says
};

/// What tells a request for a match from others, so that it can be repeated. Both are hashes.
struct RequestMark {
  std::string key;  ///< empty if every such request makes a match
  std::string content;
};

/// What a backend asks of a match beyond its rules.
struct Booking {
  Metadata metadata;
  std::vector<ExpectedUser> roster;  ///< by seat, from 0
  std::chrono::milliseconds wait{};  ///< for all of the roster, before tick 0
  RequestMark request;

  /// Adds it to what a replay's header holds.
  void write_to(Metadata& header) const;
  static Booking from(const Metadata& header);
};

/// Adds or replaces an entry. Rejects one past a limit, and a key that the server uses itself.
void add_metadata(Metadata& metadata, const std::string& key, const std::string& value);
/// As the member "metadata" of an open object.
void write_metadata(JsonWriter& json, const Metadata& metadata);
/// A header's metadata, less what only resuming reads of a Booking.
Metadata without_booking_facts(Metadata header);

}  // namespace reprise
