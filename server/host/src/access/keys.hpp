#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "wire/messages.hpp"

namespace reprise {

/// From the system's source of secure random numbers.
std::string random_bytes(std::size_t count);
std::uint64_t random_number();

/// HMAC-SHA-256.
std::string keyed_hash(std::string_view key, std::string_view message);
std::string to_hex(std::string_view bytes);
/// Takes the same time wherever the two differ.
bool same_secret(std::string_view a, std::string_view b);
bool same_secret(const wire::Secret& a, const wire::Secret& b);

/// One join to one match. A replay holds all of it.
struct JoinFacts {
  std::string_view match_id;
  std::uint64_t number = 0;
  // A crash can lose a join, and its number is then given again. These tell the two apart.
  Tick tick = 0;
  SeatId seat = 0;
  std::string_view name;
};

/// What takes a seat back. It can be derived again after a crash, so it is stored nowhere.
wire::Secret seat_secret(std::string_view server_key, const JoinFacts& join);

}  // namespace reprise
