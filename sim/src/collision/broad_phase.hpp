#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "collision/crowd.hpp"
#include "collision/grid.hpp"
#include "platform/compiler.hpp"

namespace reprise::detail {

/// Finds the solids near a box, in time that does not grow with the world.
///
/// Each proxy is filed under its territory, a box that holds its solid. One that moves claims more
/// than it needs, so it is filed again only every few ticks, and until then it can keep the list of
/// its neighbours: those whose territories touch its own.
///
/// Where the grid is full, a small proxy joins the crowd instead. There it claims no more than its
/// solid and keeps no neighbours, since it would have too many.
///
/// All this is a cache. It finds exactly the solids that touch a box, but `query` finds them in an
/// order that depends on its history, so each caller sorts or breaks ties by actor.
class BroadPhase {
 public:
  struct Proxy {
    Solid solid;  ///< with no actor in a free slot
    Channels channel = 0;
    Channels blocks = 0;
    Channels overlaps = 0;
    bool reports_hits = false;
    bool is_hull = false;  ///< `solid` is then only the box round it

    bool watches() const { return overlaps != 0 || reports_hits; }
    friend bool operator==(const Proxy&, const Proxy&) = default;
  };

  BroadPhase();
  void clear();

  /// Gives the slot that names the proxy until it is removed.
  std::uint32_t insert(const Proxy& proxy);
  void remove(std::uint32_t slot);
  void replace(std::uint32_t slot, const Proxy& proxy);
  void shift(std::uint32_t slot, const Point& by) {
    Filed& filed = filed_[slot];
    if (!WideBounds::shift(filed.proxy.solid.bounds, by).lies_in(filed.territory)) {
      claim(slot, filed.proxy.solid.bounds);
    }
  }

  const Proxy& operator[](std::uint32_t slot) const { return filed_[slot].proxy; }
  bool empty() const { return filed_.size() == free_slots_.size(); }
  /// The slots of the proxies that want to hear of contacts.
  std::span<const std::uint32_t> watchers() const { return watchers_; }

  /// Calls `visit(proxy)` once for each proxy that touches `bounds`. It may skip those that are on
  /// none of `channels`.
  template <class Visit>
  void query(const Bounds& bounds, Channels channels, Visit visit) const {
    const WideBounds wide(bounds);
    const auto test = [&](std::uint32_t slot) {
      if (const Proxy& proxy = filed_[slot].proxy; wide.touches(proxy.solid.bounds)) {
        visit(proxy);
      }
    };
    search(bounds, channels, test);
    if (crowd_.may_touch(wide)) [[unlikely]] {
      for (const std::uint32_t slot : find_in_crowd(bounds)) {
        test(slot);
      }
    }
  }

  /// Calls `visit(proxy)`, in spawn order, for each other proxy that touches `bounds`, which lie
  /// about this slot's own.
  template <class Visit>
  void around(std::uint32_t slot, const Bounds& bounds, Visit visit) {
    const WideBounds wide(bounds);
    const Neighbours& known = neighbours_[slot];
    const bool listed = wide.lies_in(filed_[slot].territory) &&
                        known.count != Neighbours::unknown && !crowd_.may_touch(wide);
    for (const std::uint32_t other :
         listed ? std::span(known.slots.data(), known.count) : find_around(slot, bounds)) {
      if (const Proxy& proxy = filed_[other].proxy; wide.touches(proxy.solid.bounds)) {
        visit(proxy);
      }
    }
  }

  /// `around` is about to be called for these slots in turn, so their memory is asked for ahead.
  void expect(std::span<const std::uint32_t> slots) const {
    constexpr std::size_t lead = 4;
    if (slots.size() <= 2 * lead || std::max(slots[lead], slots[2 * lead]) >= filed_.size()) {
      return;
    }
    prefetch(filed_[slots[2 * lead]]);
    prefetch(neighbours_[slots[2 * lead]]);
    // What lies past a list's end is stale and harmless, and taking it saves a branch.
    for (const std::uint32_t other : std::span(neighbours_[slots[lead]].slots).first<4>()) {
      prefetch(filed_[other]);
    }
  }

 private:
  /// A proxy across more cells than this is on a list that every search reads.
  static constexpr int most_cells_across = 16;

  struct alignas(64) Filed {
    Proxy proxy;
    Bounds territory;
  };
  struct Neighbours {
    static constexpr std::uint32_t unknown = UINT32_MAX;

    std::uint32_t count = unknown;
    std::array<std::uint32_t, 7> slots{};
  };

  /// Calls `test(slot)` once for each slot outside the crowd whose territory touches `bounds`, and
  /// for some others.
  template <class Test>
  void search(const Bounds& bounds, Channels channels, Test test) const {
    // Over a wider span, the wrap could bring one slot round twice.
    if (const Grid::Span span(bounds); span.widest() + most_cells_across <= grid_.side()) {
      std::ranges::for_each(oversized_, test);
      // The slots are gathered first, so that in a large world their cache misses overlap.
      std::array<std::uint32_t, 32> gathered;
      std::size_t count = 0;
      grid_.search(span, channels, [&](std::uint32_t slot) {
        if (count == gathered.size()) {
          test(slot);
        } else {
          prefetch(filed_[gathered[count++] = slot]);
        }
      });
      std::for_each_n(gathered.begin(), count, test);
    } else {
      for (std::uint32_t slot = 0; slot < filed_.size(); ++slot) {
        if (!crowd_.holds(slot)) {
          test(slot);
        }
      }
    }
  }

  [[gnu::noinline]] void claim(std::uint32_t slot, Bounds needed);
  /// In spawn order, at least the other slots that touch `bounds`.
  [[gnu::noinline]] std::span<const std::uint32_t> find_around(std::uint32_t slot, Bounds bounds);
  [[gnu::noinline]] boost::container::small_vector<std::uint32_t, 64> find_in_crowd(
      Bounds bounds) const;
  /// Puts it in the crowd, if that is its place.
  bool join_crowd(std::uint32_t slot, std::size_t least_load);
  std::span<const std::uint32_t> find_neighbours(std::uint32_t slot);
  void meet_neighbours(std::uint32_t slot);
  void introduce(std::uint32_t slot, std::uint32_t to);
  std::uint32_t spawn_order(std::uint32_t slot) const {
    return filed_[slot].proxy.solid.actor.value;
  }
  void resize(int side);
  void link(std::uint32_t slot);
  void unlink(std::uint32_t slot);

  Grid grid_;
  Crowd crowd_;
  std::vector<Filed> filed_;
  std::vector<Neighbours> neighbours_;
  std::vector<std::uint32_t> free_slots_;
  std::vector<std::uint32_t> watchers_;
  std::vector<std::uint32_t> oversized_;
  std::vector<std::uint32_t> found_;
  bool any_neighbours_known_ = false;
};

}  // namespace reprise::detail
