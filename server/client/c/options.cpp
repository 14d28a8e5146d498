#include "options.hpp"

#include <charconv>

#include "calls.hpp"
#include "reprise/game.hpp"

/// scripts/cmake/RepriseClients.cmake writes one for each library.
std::vector<reprise::Game> reprise_linked_games();

namespace reprise::c_api {
namespace {

const std::vector<Game>& linked_games() {
  // Never destroyed, since a program may close its clients while it exits.
  static const auto* const games = new std::vector<Game>(reprise_linked_games());
  return *games;
}

constexpr std::uint32_t known_flags = REPRISE_NO_PREDICTION | REPRISE_NO_LAG_COMPENSATION |
                                      REPRISE_NO_EVENTS | REPRISE_NO_RECONNECT | REPRISE_ROLLBACK |
                                      REPRISE_NO_FALL_BACK | REPRISE_PREDICT_EVENTS;

/// A short time is not taken for none.
std::chrono::milliseconds in_milliseconds(float seconds, const char* what) {
  constexpr double for_ever = 1e9;
  const std::chrono::duration<double> time(std::min(checked_seconds(seconds, what), for_ever));
  const auto nearest = std::chrono::round<std::chrono::milliseconds>(time);
  return seconds > 0 ? std::max(nearest, std::chrono::milliseconds(1)) : nearest;
}

template <class Integer>
Integer claim_number(std::string_view digits, int base) {
  Integer value = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    reject("a claim is a seat's number, or the text that reprise_get_seat gave");
  }
  return value;
}

wire::Secret read_secret(std::string_view digits) {
  if (digits.size() > 2 * wire::max_secret_bytes) {
    reject("a claim is too long to be one that reprise_get_seat gave");
  }
  wire::Secret secret((digits.size() + 1) / 2);
  for (std::size_t at = 0; at < secret.size(); ++at) {
    secret[at] = claim_number<std::uint8_t>(digits.substr(2 * at, 2), 16);
  }
  return secret;
}

}  // namespace

Options::Options(const reprise_options& given) : own_link(given.transport == REPRISE_OWN_LINK) {
  if (given.transport < REPRISE_TCP || given.transport > REPRISE_OWN_LINK) {
    reject("there is no transport " + std::to_string(given.transport));
  }
  if ((given.flags & ~known_flags) != 0) {
    refuse(REPRISE_ERROR_STRUCT, "the options set a flag that is newer than this library");
  }
  client.address =
      own_link && given.address == nullptr ? "the server" : required_text(given.address, "address");
  client.match = optional_text(given.match);
  client.token = optional_text(given.token);
  client.server_key = optional_text(given.server_key);
  if (own_link && !client.server_key.empty()) {
    reject("server_key needs REPRISE_UDP");
  }
  client.udp = given.transport == REPRISE_UDP;
  client.predict = (given.flags & REPRISE_NO_PREDICTION) == 0;
  client.lag_compensation = (given.flags & REPRISE_NO_LAG_COMPENSATION) == 0;
  client.listen = (given.flags & REPRISE_NO_EVENTS) == 0;
  if (given.connect_timeout != 0) {
    client.connect_timeout = in_milliseconds(given.connect_timeout, "connect_timeout");
  }
  if (given.reconnect_timeout != 0) {
    client.reconnect_timeout = in_milliseconds(given.reconnect_timeout, "reconnect_timeout");
  }
  if ((given.flags & REPRISE_NO_RECONNECT) != 0) {
    client.reconnect_timeout = {};
  }
  client.link = {in_milliseconds(given.added_round_trip, "added_round_trip"),
                 in_milliseconds(given.added_jitter, "added_jitter"), given.added_loss};
  for (const Game& game : linked_games()) {
    client.games.push_back(&game);
  }
  client.rollback = {.enabled = (given.flags & REPRISE_ROLLBACK) != 0,
                     .fall_back = (given.flags & REPRISE_NO_FALL_BACK) == 0,
                     .predict_events = (given.flags & REPRISE_PREDICT_EVENTS) != 0,
                     .input_delay = in_milliseconds(given.input_delay, "input_delay")};
  if (given.max_ahead != 0) {
    client.rollback.max_ahead = in_milliseconds(given.max_ahead, "max_ahead");
  }

  client.players.clear();
  for (std::size_t at = 0; at < REPRISE_MAX_PLAYERS; ++at) {
    const std::string_view claim = optional_text(given.claims[at]);
    if (given.names[at] == nullptr && claim.empty()) {
      continue;
    }
    if (given.names[at] == nullptr || at != client.players.size()) {
      reject("names must be filled from the first on, with one for each claim");
    }
    const std::size_t colon = std::min(claim.find(':'), claim.size());
    client.players.push_back({given.names[at]});
    if (!claim.empty()) {
      client.players.back().seat = claim_number<SeatId>(claim.substr(0, colon), 10);
    }
    secrets.push_back(read_secret(claim.substr(std::min(colon + 1, claim.size()))));
    if (!secrets.back().empty() && client.match.empty()) {
      reject("to take a seat over, name its match");
    }
  }
}

std::string spell_claim(SeatId seat, const wire::Secret& secret) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string claim = std::to_string(seat) + ':';
  for (const std::uint8_t byte : secret) {
    claim += {digits[byte / 16], digits[byte % 16]};
  }
  return claim;
}

}  // namespace reprise::c_api
