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
#include <span>
#include <string>
#include <string_view>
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

struct Enumerator {
  std::string name;
  std::int64_t value = 0;

  friend bool operator==(const Enumerator&, const Enumerator&) = default;
};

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

struct TableDescription {
  Field row;  ///< a record, named for the component
  Scope scope = Scope::entity;
  bool hashed = true;  ///< false for copies of earlier, hashed ticks

  friend bool operator==(const TableDescription&, const TableDescription&) = default;
};

struct Description {
  std::vector<TableDescription> tables;  ///< sorted by name
  std::vector<Field> events;             ///< records, sorted by name
  std::vector<std::string> names;        ///< what fields of kind `name` can stand for, sorted

  friend bool operator==(const Description&, const Description&) = default;
};

/// One scalar or text within a packed row.
struct Leaf {
  /// "position.x", "shots[1].priority"; "shots.size" for a list, "target.present" and
  /// "target.value" for an optional.
  std::string path;
  Kind kind = Kind::boolean;
  Audience audience = Audience::nobody;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  const Field* field = nullptr;  ///< points into the description
};

inline constexpr std::size_t max_tables = 250;
inline constexpr std::size_t max_row_bytes = 16384;
inline constexpr int max_field_depth = 8;

/// Rejects a description that no game could have made, or one past the limits above. The other
/// functions here assume one that passed.
void validate(const Description& description);

std::size_t packed_size(const Field& field);
std::vector<Leaf> leaves(const Field& record);
const TableDescription* find_table(const Description& description, std::string_view name);

/// The raw integer of a leaf that is not text, sign-extended where its kind has a sign.
std::int64_t read_leaf(const Leaf& leaf, const std::byte* row);
void write_leaf(const Leaf& leaf, std::byte* row, std::int64_t value);

/// A leaf as people read it: metres, degrees, true or false, an enumerator, a declared name.
std::string format_leaf(const Description& description, const Leaf& leaf, const std::byte* row);
/// The reverse of `format_leaf`. Rejects text that the leaf cannot hold, and says what it can.
void parse_leaf(const Leaf& leaf, std::string_view text, std::byte* row);

}  // namespace reprise
