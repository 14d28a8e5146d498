#pragma once

#include <cstdint>

#include "reprise/client.h"

namespace reprise::test {

/// Calls every function that reads, on all that there is to read, and allocates nothing itself.
/// Gives the lowest code, and adds the bytes of all the text and arrays to `sum`.
reprise_code read_everything(reprise_client* client, std::uint64_t& sum);

}  // namespace reprise::test
