#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "reprise/gameplay/components.hpp"
#include "snapshot/layout.hpp"

namespace reprise {

class Simulation;

/// The seats of one connection. A spectator has none.
using Seats = std::span<const SeatId>;

inline bool includes(Seats seats, SeatId seat) {
  return std::find(seats.begin(), seats.end(), seat) != seats.end();
}

/// One table with all that stays on the server wiped out. Keys rise.
struct CapturedTable {
  std::uint64_t version = 0;  ///< the number of the capture that first saw these contents
  std::size_t row_size = 0;
  std::vector<std::uint32_t> keys;
  std::vector<std::byte> shown;  ///< the rows as others see them; empty if they see none
  std::vector<SeatId> owners;    ///< empty if owners see no more than others
  std::vector<std::byte> owned;  ///< the rows as their owners see them

  SeatId owner(std::size_t row) const { return owners.empty() ? no_seat : owners[row]; }
  /// Null for a row that only its owner sees, unless `as_owner`.
  const std::byte* row(std::size_t index, bool as_owner) const {
    const std::vector<std::byte>& rows = as_owner ? owned : shown;
    return rows.empty() ? nullptr : rows.data() + (index * row_size);
  }
  const std::byte* row(std::size_t index, Seats seats) const {
    return row(index, includes(seats, owner(index)));
  }
};

/// The replicated state after one tick. It shares unchanged tables with the captures before it.
struct Capture {
  std::uint64_t number = 0;  ///< counts from 1; 0 is the empty state
  Tick tick = 0;
  std::vector<std::shared_ptr<const CapturedTable>> tables;
  /// Rows are also numbered through all tables. These are each table's first, and then the total.
  std::vector<std::size_t> first_row;
};

/// A driven character is sent rounded to all but its owner.
Transform as_others_see(Transform transform);

/// Whether the game lets a connection be sent this entity's row of a table.
bool visible_to(const Simulation& simulation, Seats seats, std::uint32_t key, std::size_t table);

/// The last few captures of one match. In steady play it allocates nothing.
class CaptureHistory {
 public:
  /// The simulation and the layout must outlive this.
  CaptureHistory(const Simulation& simulation, const StateLayout& layout, std::size_t depth);

  const Capture& capture();
  const Capture& empty() const { return empty_; }
  const Capture& newest() const { return count_ == 0 ? empty_ : kept_[newest_]; }
  /// Null if it is too old.
  const Capture* find(std::uint64_t number) const;
  /// The newest stays, whatever the number.
  void forget_before(std::uint64_t number);

 private:
  struct Source {
    std::uint64_t revision = 0;    ///< a table's own count from 1
    std::uint64_t copied_for = 0;  ///< the last capture that found it written
    std::size_t row_count = 0;
    std::shared_ptr<const CapturedTable> current;
    std::vector<std::shared_ptr<CapturedTable>> pool;
  };

  Capture& make_room();
  bool is_personal(std::size_t index) const;
  bool refresh(std::size_t index, bool forced);
  void copy_table(std::size_t index, CapturedTable& copy);
  std::span<const std::uint32_t> rising_order(std::span<const std::uint32_t> keys);
  std::span<const std::uint32_t> character_keys(std::size_t index);

  const Simulation* simulation_;
  const StateLayout* layout_;
  std::size_t transforms_;
  std::size_t characters_;
  std::size_t controllers_;
  std::vector<Source> sources_;
  Capture empty_;
  std::size_t depth_;
  /// In no order. One that is forgotten stays until its place is taken, so that its tables are
  /// let go just before they are wanted again.
  std::vector<Capture> kept_;
  std::size_t newest_ = 0;
  std::uint64_t oldest_ = 1;  ///< the first number that is not forgotten
  std::uint64_t count_ = 0;
  std::uint64_t characters_revision_ = 0;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> sorted_;
};

}  // namespace reprise
