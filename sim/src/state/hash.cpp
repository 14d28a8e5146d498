#include "state/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "platform/compiler.hpp"
#include "reprise/error.hpp"
#include "reprise/state/image.hpp"

namespace reprise {
namespace detail {

std::uint64_t hash_bytes_avx2(const void* bytes, std::size_t size);

std::uint64_t hash_bytes(std::span<const std::byte> bytes) {
#ifdef REPRISE_HASH_AVX2
  if (bytes.size() > XXH3_MIDSIZE_MAX && has_avx2()) {
    return hash_bytes_avx2(bytes.data(), bytes.size());
  }
#endif
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace detail

std::uint64_t hash_of(const Description& description, const StateImage& image) {
  if (image.tables.size() != description.tables.size()) {
    reject("a state image does not have the tables of its description");
  }
  detail::StateHash::Parts parts;
  detail::StateHash hash(parts);
  for (std::size_t i = 0; i < image.tables.size(); ++i) {
    if (description.tables[i].hashed) {
      hash.add(detail::StateHash::of_table({image.tables[i].keys, image.tables[i].rows}));
    }
  }
  return hash.value();
}

}  // namespace reprise
