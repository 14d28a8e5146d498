#include "text/words.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace reprise {
namespace {

constexpr std::size_t longest_compared = 80;

char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Counts insertions, deletions, changes and swaps of neighbours, whatever the letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1;
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + change});
      if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) &&
          lower(a[i - 2]) == lower(b[j - 1])) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string unknown_word(std::string_view kind, std::string_view word,
                         std::span<const std::string_view> valid) {
  std::string message = "unknown " + std::string(kind) + " " + in_quotes(word);
  std::string_view nearest;
  std::size_t least = SIZE_MAX;
  for (const std::string_view candidate : valid) {
    const std::size_t distance = edit_distance(word.substr(0, longest_compared), candidate);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return valid.empty() ? message : message + "; did you mean " + in_quotes(nearest) + "?";
}

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

}  // namespace reprise
