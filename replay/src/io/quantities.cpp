#include "io/quantities.hpp"

#include <array>
#include <cstdio>

namespace reprise {

std::string with_decimals(double value, int decimals) {
  std::array<char, 64> digits{};
  std::snprintf(digits.data(), digits.size(), "%.*f", decimals, value);
  return digits.data();
}

std::string with_commas(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

std::string as_bytes(double bytes) {
  constexpr std::array units{" B", " kB", " MB", " GB", " TB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) {
    bytes /= 1000;
  }
  return with_decimals(bytes, unit == 0 ? 0 : 1) + units[unit];
}

std::string as_duration(double seconds) {
  if (seconds < 1) {
    return with_decimals(seconds * 1000, seconds < 0.01 ? 1 : 0) + " ms";
  }
  if (seconds < 60) {
    return with_decimals(seconds, 1) + " s";
  }
  const auto whole = static_cast<std::uint64_t>(seconds);
  return with_commas(whole / 60) + (whole % 60 < 10 ? " min 0" : " min ") +
         std::to_string(whole % 60) + " s";
}

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural) {
  if (count != 1 && !plural.empty()) {
    return with_commas(count) + ' ' + std::string(plural);
  }
  return with_commas(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t most_listed = 8;
  std::string text;
  for (const std::string& name : names.first(std::min(names.size(), most_listed))) {
    text += (text.empty() ? "" : ", ") + name;
  }
  return text + (names.size() > most_listed
                     ? " and " + with_commas(names.size() - most_listed) + " more"
                     : "");
}

}  // namespace reprise
