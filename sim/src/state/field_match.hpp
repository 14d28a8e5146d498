#pragma once

// Pairs the fields of two versions of one struct, for replays and for a client's typed reads alike.

#include <span>
#include <string>
#include <vector>

#include "reprise/state/description.hpp"

namespace reprise::detail {

/// Which of `offered` is `wanted`, one of `siblings`. Either may be the newer, so either's former
/// name counts, but never against a thing's own name.
const Field* find_twin(const Field& wanted, std::span<const Field> siblings,
                       std::span<const Field> offered);
/// The same for tables.
const TableDescription* find_twin(const Field& wanted, std::span<const TableDescription> siblings,
                                  std::span<const TableDescription> offered);

struct FieldMatch {
  /// A scalar, a text, a list's size or an optional's presence, and where each row packs it.
  struct Pair {
    const Field* wanted = nullptr;
    const Field* offered = nullptr;
    std::uint32_t wanted_at = 0;
    std::uint32_t offered_at = 0;
    std::uint32_t size = 0;  ///< in the wanted row
  };
  enum class Lack : std::uint8_t {
    absent,
    other_number,  ///< a count or a `Fixed` on both sides, of two kinds; it is still paired
    other_type,    ///< any other scalars or texts of two kinds
    other_shape,   ///< less room, or another kind of container; what is common is still paired
  };
  struct Gap {
    std::string path;  ///< "Table.field"
    Lack lack = Lack::absent;
  };

  std::vector<Pair> pairs;  ///< in the wanted row's order
  std::vector<Gap> gaps;
};

/// Finds each part of the record `wanted` in the record `offered`.
FieldMatch match_fields(const Field& wanted, const Field& offered);

}  // namespace reprise::detail
