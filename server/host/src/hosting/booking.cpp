#include "hosting/booking.hpp"

#include <algorithm>
#include <cstdlib>

#include "file/reader.hpp"
#include "game/user_text.hpp"
#include "io/quantities.hpp"
#include "json/json_writer.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

constexpr std::size_t max_metadata_entries = 64;
constexpr std::size_t max_metadata_total_bytes = 16'384;

const std::string booking_prefix = "reprise/";

bool is_server_key(std::string_view key) {
  // Those of ResumeFacts, which were released with no prefix.
  constexpr std::array<std::string_view, 8> facts{"match",        "match_id",        "join",
                                                  "started_by",   "tick_limit",      "step_every",
                                                  "step_players", "step_deadline_ms"};
  return key.starts_with(booking_prefix) || std::ranges::count(facts, key) != 0;
}

}  // namespace

void Booking::write_to(Metadata& header) const {
  header.insert(metadata.begin(), metadata.end());
  const auto add = [&header](const std::string& key, const std::string& value) {
    if (!value.empty()) {
      header[booking_prefix + key] = value;
    }
  };
  for (std::size_t seat = 0; seat < roster.size(); ++seat) {
    add("user/" + std::to_string(seat), spell_user(roster[seat].user));
    add("name/" + std::to_string(seat), roster[seat].name);
  }
  add("wait_ms", wait.count() == 0 ? "" : std::to_string(wait.count()));
  add("request_key", request.key);
  add("request", request.content);
}

Booking Booking::from(const Metadata& header) {
  const auto text = [&header](const std::string& key) {
    const auto found = header.find(booking_prefix + key);
    return found == header.end() ? std::string() : found->second;
  };
  const auto wait = static_cast<std::uint32_t>(std::strtoul(text("wait_ms").c_str(), nullptr, 10));
  Booking booking{
      header, {}, std::chrono::milliseconds(wait), {text("request_key"), text("request")}};
  std::erase_if(booking.metadata, [](const auto& entry) { return is_server_key(entry.first); });
  for (int seat = 0; seat < max_seats && !text("user/" + std::to_string(seat)).empty(); ++seat) {
    const std::string name = text("name/" + std::to_string(seat));
    booking.roster.push_back({recorded_user(text("user/" + std::to_string(seat))),
                              name_problem(name).empty() ? name : ""});
  }
  return booking;
}

void add_metadata(Metadata& metadata, const std::string& key, const std::string& value) {
  const std::string entry = "the metadata's " + in_quotes(key);
  if (key.empty() || key.size() > max_metadata_key_bytes || printable(key) != key) {
    reject(entry + ": a key is 1 to " + std::to_string(max_metadata_key_bytes) +
           " bytes of UTF-8, with no control characters");
  }
  if (is_server_key(key)) {
    reject(entry + " is a key that the server writes itself; choose another");
  }
  if (value.size() > max_metadata_bytes) {
    reject(entry + " is longer than the limit of " + with_commas(max_metadata_bytes) + " bytes");
  }
  if (!is_utf8(value)) {
    reject(entry + " is not UTF-8");
  }
  Metadata grown = metadata;
  grown[key] = value;
  std::size_t bytes = 0;
  for (const auto& [name, text] : grown) {
    bytes += name.size() + text.size();
  }
  if (grown.size() > max_metadata_entries || bytes > max_metadata_total_bytes) {
    reject("with " + in_quotes(key) + ", the metadata is past the limit of " +
           std::to_string(max_metadata_entries) + " keys or " +
           with_commas(max_metadata_total_bytes) + " bytes");
  }
  metadata = std::move(grown);
}

void write_metadata(JsonWriter& json, const Metadata& metadata) {
  json.key("metadata").begin_object();
  for (const auto& [key, value] : metadata) {
    json.field(key, value);
  }
  json.end_object();
}

Metadata without_booking_facts(Metadata header) {
  std::erase_if(header, [](const auto& entry) { return entry.first.starts_with(booking_prefix); });
  return header;
}

}  // namespace reprise
