#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "world/projection.hpp"

namespace reprise {

/// The part of one recorded table that is not to be compared: it is ignored, or this build lacks
/// it. A tick's hash covers it all the same, so it has to be filled in from a recorded state.
class BlindSpot {
 public:
  /// `bytes` marks the part in a recorded row. With `whole`, who has a row is part of it too.
  BlindSpot(std::size_t table, Scope scope, const std::vector<bool>& bytes, bool whole);

  std::size_t table() const { return table_; }
  bool whole() const { return whole_; }

  /// The hashes of this build's rows, with the part taken from the first of `donors` that has the
  /// row. For an entity that came and went between them, it is taken from one that was like it.
  Projection::Hashes filled(TableView own, std::span<const StateImage* const> donors,
                            const Simulation& simulation);
  /// The same, but rows in which the part changes keep their own, as when one wall has been moved
  /// among players who walk as they did.
  Projection::Hashes filled_where_still(TableView own, std::span<const StateImage* const> donors);

  /// Whether no row's part has been seen to change, on either side, and the last `filled` knew it
  /// for every row.
  bool seems_constant() const { return !seen_to_vary_ && !has_unknown_rows_; }

 private:
  /// An entity's class, and a hash of what this build has in the part.
  using Likeness = std::pair<std::uint32_t, std::uint64_t>;

  struct Donated {
    const std::byte* row = nullptr;
    bool varies = false;  ///< another donor has another part
  };
  using DonatedRows = std::unordered_map<std::uint32_t, Donated>;

  DonatedRows rows_of(std::span<const StateImage* const> donors);
  Likeness likeness_of(std::uint32_t key, const std::byte* row, const Simulation& simulation) const;
  std::uint64_t hash_of_part(const std::byte* row) const;
  bool has_changed(std::uint32_t key, std::uint64_t part);
  void copy_part(const std::byte* from, std::byte* to) const;

  std::size_t table_;
  Scope scope_;
  std::size_t row_size_;
  bool whole_;
  bool seen_to_vary_ = false;
  bool has_unknown_rows_ = false;
  std::vector<std::pair<std::size_t, std::size_t>> runs_;  ///< offsets and sizes
  std::map<Likeness, std::vector<std::byte>> rows_of_likes_;
  /// By key, the part as this build first had it, or none once it has had another.
  std::map<std::uint32_t, std::optional<std::uint64_t>> first_parts_;
  std::vector<std::byte> rows_;
};

}  // namespace reprise
