#pragma once

// Reading packed rows by their description, without the game's types.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reprise/state/image.hpp"

namespace reprise {

using detail::TableView;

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

  /// For a part of a list or an optional: where its size or presence lies, and which item this is.
  struct Within {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    std::uint32_t item = 0;
  };
  std::optional<Within> within{};
};

inline constexpr std::size_t max_tables = 250;
inline constexpr std::size_t max_row_bytes = 16384;
inline constexpr int max_field_depth = 8;

/// Rejects a description that no game could have made, or one past the limits above. The other
/// functions here assume one that passed.
void validate(const Description& description);

std::size_t packed_size(const Field& field);
std::vector<Leaf> leaves(const Field& record);
/// "shots[].priority" for "shots[1].priority".
std::string without_indices(std::string path);
const TableDescription* find_table(const Description& description, std::string_view name);

/// The raw integer of a leaf that is not text, sign-extended where its kind has a sign.
std::int64_t read_leaf(const Leaf& leaf, const std::byte* row);
void write_leaf(const Leaf& leaf, std::byte* row, std::int64_t value);
/// False for what lies past the end of a list, or in an absent optional.
bool is_in_use(const Leaf& leaf, const std::byte* row);

/// A leaf as people read it: metres, degrees, true or false, an enumerator, a declared name.
std::string format_leaf(const Description& description, const Leaf& leaf, const std::byte* row);
void append_leaf(const Description& description, const Leaf& leaf, const std::byte* row,
                 std::string& text);

/// The state hash: XXH3-64 over, for each hashed table in described order, the XXH3-64 of its keys
/// and then the XXH3-64 of its packed rows, all little-endian.
std::uint64_t hash_of(const Description& description, const StateImage& image);

}  // namespace reprise
