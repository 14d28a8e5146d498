// The same hash, compiled for AVX2. It includes nothing of ours: an inline function compiled here
// could be the copy that the linker keeps, and would then run on processors without AVX2.

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace reprise::detail {

uint64_t hash_bytes_avx2(const void* bytes, size_t size) { return XXH3_64bits(bytes, size); }

}  // namespace reprise::detail
