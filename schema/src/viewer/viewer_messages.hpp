#pragma once

// The tables of viewer.fbs as plain structs. They only ever travel from the server to its page.

#include <optional>
#include <string>
#include <vector>

#include "codec/bytes.hpp"
#include "reprise/simulation.hpp"

namespace reprise::viewer {

struct MarkTrack {
  std::string kind;
  std::vector<Tick> ticks;
  std::uint32_t total = 0;
};

struct Difference {
  Scope scope = Scope::entity;
  std::uint32_t key = 0;
  std::string owner;
  std::string component;
  std::string field;
  std::string expected;
  std::string actual;
};

struct Divergence {
  Tick tick = 0;
  Tick fields_tick = 0;
  std::vector<Difference> fields;
  std::uint32_t field_count = 0;
};

struct Outline {
  std::string file_name;
  Tick ticks = 0;
  std::string status;
  std::string message;
  std::vector<MarkTrack> marks;
  std::optional<Divergence> divergence;
};

struct TableRows {
  std::uint16_t index = 0;
  TableImage image;
};

struct EventLine {
  std::string name;
  std::string fields;
};

struct ActionReading {
  SeatId seat = 0;
  std::uint16_t action = 0;
  std::uint16_t presses = 0;
  std::uint16_t releases = 0;
  Fixed value;
};

struct Still {
  Tick tick = 0;
  std::string hash;
  std::vector<TableRows> tables;
  std::vector<EventLine> events;
  std::vector<ActionReading> actions;
  std::vector<std::string> inputs;
};

/// The game, its actions and its description are those of `simulation`.
std::string encode_outline(const Outline& outline, const Simulation& simulation);
std::string encode_clip(const std::vector<Still>& stills);
/// These throw DecodeError.
Description description_in(ByteView outline);
std::vector<std::shared_ptr<const detail::Map>> maps_in(ByteView outline);

}  // namespace reprise::viewer
