#pragma once

#include <cstddef>

namespace reprise::test {

/// How often this program has called operator new, which counting_new.cpp replaces.
inline std::size_t allocations = 0;

}  // namespace reprise::test
