#pragma once

// The state, described as data: what files, clients and tools need in order to read it without
// the game's types.
//
// All state lies in tables. A table has a 32-bit key and a row for each owner. A packed row is its
// fields in described order, little-endian, with no padding:
//
//   boolean 1 byte     integers 1 to 8     fixed 8 (1/65,536)     angle 2 (signed steps)
//   entity, timer, name 4                  random 8               text `count` bytes, zero-filled
//   record, vector: the children in turn   array: `count` times the child
//   list: a 2-byte size, then `count` times the child, zeros past the size
//   optional: a presence byte, then the child, zeros if absent

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "reprise/state/name.hpp"

namespace reprise {

/// The numbers are stored in files and sent to clients: add to the end only.
enum class Kind : std::uint8_t {
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  fixed,
  angle,
  entity,
  timer,
  name,
  random,
  text,
  record,
  vector,  ///< a record of x, y and perhaps z, shown as an array
  array,
  list,
  optional,
};

/// Which clients are sent a field. An entity's owner is the seat of its controller.
enum class Audience : std::uint8_t { nobody, owner, everyone };

/// What a table's keys are.
enum class Scope : std::uint8_t {
  entity,  ///< entity ids
  seat,    ///< seat numbers
  timer,   ///< timer ids
  match,   ///< one row, with key 0
  pair,    ///< row numbers: one row for each pair of touching actors
};

/// One named value of an enum.
struct Enumerator {
  std::string name;
  std::int64_t value = 0;

  friend bool operator==(const Enumerator&, const Enumerator&) = default;
};

/// A struct, or one of its parts.
struct Field {
  std::string name;  ///< empty for the child of an array, list or optional
  std::string former_name;
  Kind kind = Kind::record;
  Audience audience = Audience::nobody;  ///< set on a table's own fields, and holds for their parts
  std::uint32_t count = 0;               ///< the capacity of a text, array or list
  std::vector<Field> children;
  std::vector<Enumerator> enumerators;  ///< on an integer that is an enum with declared names

  friend bool operator==(const Field&, const Field&) = default;
};

/// One kind of state.
struct TableDescription {
  Field row;  ///< a record, named for the component
  Scope scope = Scope::entity;
  bool hashed = true;  ///< false for copies of earlier, hashed ticks

  friend bool operator==(const TableDescription&, const TableDescription&) = default;
};

/// All the state, events and commands of one game.
struct Description {
  std::vector<TableDescription> tables;  ///< sorted by name
  /// Records, sorted by name. Clients are sent those whose own `audience` is not `nobody`.
  std::vector<Field> events;
  std::vector<std::string> names;  ///< what fields of kind `name` can stand for, sorted
  std::vector<Field> commands{};   ///< records, sorted by name

  friend bool operator==(const Description&, const Description&) = default;
};

}  // namespace reprise
