#pragma once

// Numbers as people read them.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace reprise {

std::string with_decimals(double value, int decimals);  ///< "3.14"
std::string with_commas(std::uint64_t count);           ///< "12,345"
std::string as_bytes(double bytes);                     ///< "1.5 kB"
std::string as_duration(double seconds);                ///< "250 ms", "4.2 s", "3 min 05 s"
/// "1 tick", "1,200 ticks". The plural is the noun and an s, unless it is given.
std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});
/// "a, b, c", and past eight "a, b and 3 more".
std::string listed(std::span<const std::string> names);

}  // namespace reprise
