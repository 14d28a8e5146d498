#pragma once

// The one home of compiler extensions. Each has a twin in plain C++ with the same results, which
// MSVC takes, and which REPRISE_PLAIN_CXX makes any compiler take.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#if defined(__GNUC__) && !defined(REPRISE_PLAIN_CXX)
#define REPRISE_GNU_EXTENSIONS
#endif

namespace reprise::detail {

inline constexpr std::size_t cache_line_bytes = 64;

/// Asks the processor for an object's memory, and does not wait for it.
template <class T>
void prefetch([[maybe_unused]] const T& object) {
#ifdef REPRISE_GNU_EXTENSIONS
  for (std::size_t at = 0; at < sizeof(T); at += cache_line_bytes) {
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + at);
  }
  // Without this, g++ finds that a function which only prefetches has no effect, and drops its
  // calls.
  asm volatile("");
#endif
}

inline bool has_avx2() {
#if defined(REPRISE_GNU_EXTENSIONS) && defined(__x86_64__)
  return __builtin_cpu_supports("avx2") != 0;
#else
  return false;
#endif
}

#ifdef REPRISE_GNU_EXTENSIONS

/// Four integers in a vector register. A comparison gives all ones in the lanes where it holds.
using Lanes = std::int32_t __attribute__((vector_size(16)));

template <int... from>
Lanes shuffled(Lanes lanes) {
  return __builtin_shufflevector(lanes, lanes, from...);
}

/// Four floats, for estimates on which no result depends.
using Floats = float __attribute__((vector_size(16)));

inline Floats larger_lanes(Floats a, Floats b) { return a > b ? a : b; }
inline Floats smaller_lanes(Floats a, Floats b) { return a < b ? a : b; }

#else

struct Lanes {
  std::int32_t operator[](std::size_t lane) const { return at[lane]; }

  template <class Operation>
  Lanes with(Lanes other, Operation operation) const {
    return {operation(at[0], other[0]), operation(at[1], other[1]), operation(at[2], other[2]),
            operation(at[3], other[3])};
  }
  Lanes operator+(Lanes other) const {
    return with(other, [](std::int64_t a, auto b) { return static_cast<std::int32_t>(a + b); });
  }
  Lanes operator|(Lanes other) const {
    return with(other, [](auto a, auto b) { return a | b; });
  }
  Lanes operator>(Lanes other) const {
    return with(other, [](auto a, auto b) { return a > b ? -1 : 0; });
  }

  std::array<std::int32_t, 4> at;
};

template <int... from>
Lanes shuffled(Lanes lanes) {
  return {lanes[from]...};
}

struct Floats {
  float operator[](std::size_t lane) const { return at[lane]; }
  float& operator[](std::size_t lane) { return at[lane]; }

  Floats operator+(float all) const { return {at[0] + all, at[1] + all, at[2] + all, at[3] + all}; }
  Floats operator-(float all) const { return *this + -all; }
  Floats operator*(float all) const { return {at[0] * all, at[1] * all, at[2] * all, at[3] * all}; }

  std::array<float, 4> at;
};

inline Floats larger_lanes(Floats a, Floats b) {
  return {std::max(a[0], b[0]), std::max(a[1], b[1]), std::max(a[2], b[2]), std::max(a[3], b[3])};
}
inline Floats smaller_lanes(Floats a, Floats b) { return larger_lanes(a * -1, b * -1) * -1; }

#endif

/// A bit for each lane in which `a` is at most `b`.
inline unsigned lanes_at_most(Floats a, Floats b) {
#if defined(REPRISE_GNU_EXTENSIONS) && defined(__SSE2__)
  return static_cast<unsigned>(__builtin_ia32_movmskps(std::bit_cast<Floats>(a <= b)));
#else
  return (a[0] <= b[0] ? 1U : 0) | (a[1] <= b[1] ? 2U : 0) | (a[2] <= b[2] ? 4U : 0) |
         (a[3] <= b[3] ? 8U : 0);
#endif
}

/// Whether a comparison failed in each of the first three lanes.
inline bool none_of_three(Lanes lanes) {
#if defined(REPRISE_GNU_EXTENSIONS) && defined(__SSE2__)
  return (__builtin_ia32_movmskps(std::bit_cast<Floats>(lanes)) & 7) == 0;
#else
  return (lanes[0] | lanes[1] | lanes[2]) == 0;
#endif
}

/// This thread's one `T`, for scratch memory.
template <class T>
T& per_thread() {
#if defined(__MINGW32__) || defined(__wasm__)
  // Never destroyed: MinGW may free a thread's storage before it runs the destructors, and
  // WebAssembly has no thread that ends.
  thread_local T* const kept = new T();
  return *kept;
#else
  thread_local T kept;
  return kept;
#endif
}

}  // namespace reprise::detail
