#include "state/conversion.hpp"

#include <algorithm>

#include "reprise/math/fixed.hpp"
#include "state/kinds.hpp"

namespace reprise {
namespace {

const Enumerator* enumerator_named(const Leaf& leaf, const std::string& name) {
  const auto found = std::ranges::find(leaf.field->enumerators, name, &Enumerator::name);
  return found == leaf.field->enumerators.end() ? nullptr : &*found;
}

bool holds_whole_number(const Leaf& leaf, std::int64_t value) {
  if (leaf.kind == Kind::boolean) {
    return value == 0 || value == 1;
  }
  const bool has_sign = detail::is_signed(leaf.kind);
  const int spare_bits = 64 - (8 * static_cast<int>(leaf.size)) - (has_sign ? 0 : 1);
  const std::int64_t high = INT64_MAX >> std::max(spare_bits, 0);
  return value <= high && value >= (has_sign ? -high - 1 : 0);
}

std::optional<std::int64_t> as_other_number(const Leaf& wanted, Kind kind, std::int64_t value) {
  constexpr std::int64_t one = Fixed(1).raw();
  if ((kind == Kind::uint64 && value < 0) || (kind == Kind::fixed && value % one != 0)) {
    return std::nullopt;
  }
  const std::int64_t whole = kind == Kind::fixed ? value / one : value;
  if (wanted.kind == Kind::fixed) {
    const bool fits = whole <= INT64_MAX / one && whole >= INT64_MIN / one;
    return fits ? std::optional(whole * one) : std::nullopt;
  }
  return holds_whole_number(wanted, whole) ? std::optional(whole) : std::nullopt;
}

}  // namespace

ClassNames::ClassNames(const Description& wanted, const Description& offered,
                       std::span<const detail::Renaming> renamed) {
  const auto has_only = [](const Description& side, std::string_view one, std::string_view other) {
    return std::ranges::count(side.names, one) != 0 && std::ranges::count(side.names, other) == 0;
  };
  for (const auto [name, former] : renamed) {
    if (has_only(offered, name, former) && has_only(wanted, former, name)) {
      changes_.emplace_back(Name(name), Name(former));
    } else if (has_only(offered, former, name) && has_only(wanted, name, former)) {
      changes_.emplace_back(Name(former), Name(name));
    }
  }
}

Conversion::Conversion(Leaf wanted, Leaf offered, const ClassNames& classes)
    : wanted_(std::move(wanted)), offered_(std::move(offered)) {
  if (wanted_.kind != Kind::name) {
    renumber_enumerators();
    return;
  }
  for (const auto& [from, to] : classes.changes_) {
    renumbered_.emplace_back(from.hash, to.hash);
  }
}

void Conversion::renumber_enumerators() {
  const std::vector<Enumerator>& others = wanted_.field->enumerators;
  for (const auto& [name, value] : offered_.field->enumerators) {
    if (const Enumerator* twin = enumerator_named(wanted_, name)) {
      if (twin->value != value) {
        renumbered_.emplace_back(value, twin->value);
      }
    } else if (const auto holder = std::ranges::find(others, value, &Enumerator::value);
               holder != others.end() && enumerator_named(offered_, holder->name) != nullptr) {
      // It is new, and no mere new name: its number meant something that is still there.
      renumbered_.emplace_back(value, std::nullopt);
    }
  }
}

std::optional<std::int64_t> Conversion::read(const std::byte* offered_row) const {
  if (!is_in_use(offered_, offered_row)) {
    return 0;
  }
  const std::int64_t value = read_leaf(offered_, offered_row);
  for (const auto& [from, to] : renumbered_) {
    if (from == value) {
      return to;
    }
  }
  return wanted_.kind == offered_.kind ? value : as_other_number(wanted_, offered_.kind, value);
}

}  // namespace reprise
