#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "state/annotations.hpp"
#include "state/packed_rows.hpp"

namespace reprise {

/// How the names of classes differ between two versions of a game.
class ClassNames {
 public:
  ClassNames() = default;
  /// Either description may be the newer.
  ClassNames(const Description& wanted, const Description& offered,
             std::span<const detail::Renaming> renamed);

  bool same() const { return changes_.empty(); }

 private:
  friend class Conversion;
  std::vector<std::pair<Name, Name>> changes_;  ///< as offered, and as wanted
};

/// Reads a scalar of one version of a struct as another version would hold the same meaning: as a
/// number of another kind, or under the other's number for an enumerator or a class.
class Conversion {
 public:
  /// The two must be of one kind, or both numbers.
  Conversion(Leaf wanted, Leaf offered, const ClassNames& classes);

  /// Whether copying the bytes would do as well.
  bool is_copy() const { return wanted_.kind == offered_.kind && renumbered_.empty(); }
  const Leaf& wanted() const { return wanted_; }
  /// The raw value, or none if the wanted leaf has no way to say it.
  std::optional<std::int64_t> read(const std::byte* offered_row) const;

 private:
  void renumber_enumerators();

  Leaf wanted_;
  Leaf offered_;
  std::vector<std::pair<std::int64_t, std::optional<std::int64_t>>> renumbered_;
};

}  // namespace reprise
