#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace reprise::detail {

inline constexpr std::size_t cache_line_bytes = 64;

/// Asks the processor for an object's memory, and does not wait for it.
template <class T>
void prefetch(const T& object) {
  for (std::size_t at = 0; at < sizeof(T); at += cache_line_bytes) {
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + at);
  }
}

/// The memory that some work is expected to read.
///
/// Between two ticks of a match a server plays all its others and sleeps, so each tick finds the
/// caches cold. Left alone it would wait for one line after another; asked for together, they come
/// a dozen at a time. It is only a hint: an address that has gone stale does no harm.
class WorkingSet {
 public:
  void clear() { lines_.clear(); }
  void add_bytes(const void* first, std::size_t count);
  template <class T>
  void add(const T& object) {
    add_bytes(&object, sizeof(T));
  }
  /// From one part of an object up to, and without, a later one.
  template <class First, class End>
  void add_from(const First& first, const End& end) {
    add_bytes(&first, static_cast<std::size_t>(reinterpret_cast<const char*>(&end) -
                                               reinterpret_cast<const char*>(&first)));
  }
  template <class T>
  void add_items(const std::vector<T>& items) {
    add_bytes(items.data(), items.size() * sizeof(T));
  }
  /// For a queue or a buffer, whose size at this moment says little.
  template <class T>
  void add_start(const std::vector<T>& items, std::size_t count) {
    add_bytes(items.data(), std::min(count, items.capacity()) * sizeof(T));
  }
  /// Call it after adding. It puts the lines in the order of their addresses, each once.
  void sort();

  void fetch() const {
    for (const char* line : lines_) {
      __builtin_prefetch(line);
    }
  }

 private:
  std::vector<const char*> lines_;
};

}  // namespace reprise::detail
