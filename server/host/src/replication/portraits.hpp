#pragma once

// A capture by entities, for connections that are sent some entities and not others.

#include <array>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "replication/holding.hpp"

namespace reprise {

/// One entity's rows, as someone saw them in some capture. Key 0 is the match's own state.
struct Portrait : boost::intrusive_ref_counter<Portrait, boost::thread_unsafe_counter> {
  struct Row {
    std::uint32_t table = 0;
    std::uint32_t offset = 0;
  };

  void add(const StateLayout& layout, std::size_t table, const std::byte* row);
  const std::byte* bytes_of(const Row& row) const { return bytes.data() + row.offset; }

  /// Which it is, among all that were shared. 0 for one that a single connection has.
  std::uint64_t serial = 0;
  boost::container::small_vector<Row, 12> rows;  ///< tables rise
  boost::container::small_vector<std::byte, 256> bytes;
};

/// It outlasts its capture for as long as some client holds it. Null is no rows at all.
using PortraitPointer = boost::intrusive_ptr<const Portrait>;

/// Without the rows that `current` lacks.
PortraitPointer pruned(const StateLayout& layout, const PortraitPointer& portrait,
                       const PortraitPointer& current);

/// An entity that is not the same in two captures.
struct EntityChange {
  std::uint32_t key = 0;
  SeatId old_owner = no_seat;
  SeatId new_owner = no_seat;
  bool loses_rows = false;
  /// A bit for each table in which others see a new or changed row. Past 64 tables they share bits,
  /// and so serve only to count.
  std::uint64_t tables = 0;
};

inline std::size_t count_rows(std::uint64_t tables) {
  return static_cast<std::size_t>(std::popcount(tables));
}

/// Makes portraits and lists of changes, once for all the connections that see the same.
class Portraits {
 public:
  /// The layout must outlive this.
  explicit Portraits(const StateLayout& layout) : layout_(&layout) {}

  /// Keys rise. It lasts until the next call.
  std::span<const EntityChange> changes(Holding from, Holding to);
  PortraitPointer of(std::uint32_t key, Holding holding, Seats seats);

 private:
  struct Shared {
    SeatId owner = no_seat;
    PortraitPointer portrait;
  };
  struct Album {
    std::uint64_t capture = 0;
    boost::unordered_flat_map<std::uint32_t, Shared> portraits;
  };
  struct Changes {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::vector<EntityChange> list;
  };

  void list_changes(Holding from, Holding to, std::vector<EntityChange>& list) const;
  Shared paint(std::uint32_t key, Holding holding, Seats seats, std::uint64_t serial) const;

  const StateLayout* layout_;
  std::array<Album, 2> albums_;  ///< nearly all are of the newest capture or the one before
  std::uint64_t last_serial_ = 0;
  Changes shared_changes_;
  std::vector<EntityChange> own_changes_;
};

}  // namespace reprise
