#include "state/field_match.hpp"

#include <algorithm>

#include "state/packed_rows.hpp"

namespace reprise::detail {
namespace {

const Field* row_of(const Field& field) { return &field; }
const Field* row_of(const TableDescription& table) { return &table.row; }

template <class Item>
const Item* twin_among(const Field& wanted, std::span<const Item> siblings,
                       std::span<const Item> offered) {
  const auto named = [](std::span<const Item> items, const std::string& name) -> const Item* {
    const auto found =
        std::ranges::find_if(items, [&](const Item& item) { return row_of(item)->name == name; });
    return found == items.end() ? nullptr : &*found;
  };
  if (const Item* same = named(offered, wanted.name)) {
    return same;
  }
  for (const Item& item : offered) {
    const Field& other = *row_of(item);
    if ((other.former_name == wanted.name || other.name == wanted.former_name) &&
        named(siblings, other.name) == nullptr) {
      return &item;
    }
  }
  return nullptr;
}

bool is_number(Kind kind) { return kind <= Kind::fixed; }
bool has_fields(Kind kind) { return kind == Kind::record || kind == Kind::vector; }
bool has_items(Kind kind) { return kind == Kind::array || kind == Kind::list; }
std::uint32_t bytes_in(const Field& field) {
  return static_cast<std::uint32_t>(packed_size(field));
}

class FieldMatcher {
 public:
  using Pair = FieldMatch::Pair;
  using Lack = FieldMatch::Lack;

  void match(Pair at, const std::string& path) {
    const Field& wanted = *at.wanted;
    const Field& offered = *at.offered;
    const bool same_kind = wanted.kind == offered.kind;
    if (!same_kind && is_number(wanted.kind) && is_number(offered.kind)) {
      add_gap(path, Lack::other_number);
      add_pair(at, bytes_in(wanted));
    } else if (!same_kind || wanted.count > offered.count) {
      const bool scalars = wanted.kind <= Kind::text && offered.kind <= Kind::text;
      add_gap(path, !same_kind && scalars ? Lack::other_type : Lack::other_shape);
    }
    if (has_fields(wanted.kind) && has_fields(offered.kind)) {
      match_children(at, path);
    } else if (has_items(wanted.kind) && has_items(offered.kind)) {
      match_items(at, path);
    } else if (same_kind && wanted.kind == Kind::optional) {
      add_pair(at, 1);
      match({&wanted.children[0], &offered.children[0], at.wanted_at + 1, at.offered_at + 1}, path);
    } else if (same_kind) {
      add_pair(at, bytes_in(wanted));
    }
  }

  FieldMatch found;

 private:
  void match_children(Pair at, const std::string& path) {
    const std::vector<Field>& offered = at.offered->children;
    std::uint32_t wanted_at = at.wanted_at;
    for (const Field& child : at.wanted->children) {
      if (const Field* twin = find_twin(child, at.wanted->children, offered)) {
        std::uint32_t offered_at = at.offered_at;
        for (const Field* earlier = offered.data(); earlier != twin; ++earlier) {
          offered_at += bytes_in(*earlier);
        }
        match({&child, twin, wanted_at, offered_at}, path + "." + child.name);
      } else {
        add_gap(path + "." + child.name, Lack::absent);
      }
      wanted_at += bytes_in(child);
    }
  }

  void match_items(Pair at, const std::string& path) {
    constexpr std::uint32_t size_bytes = sizeof(std::uint16_t);
    const bool wants_list = at.wanted->kind == Kind::list;
    const bool offers_list = at.offered->kind == Kind::list;
    if (wants_list && offers_list) {
      add_pair(at, size_bytes);
    }
    Pair item{&at.wanted->children[0], &at.offered->children[0],
              at.wanted_at + (wants_list ? size_bytes : 0),
              at.offered_at + (offers_list ? size_bytes : 0)};
    for (std::uint32_t i = 0; i < std::min(at.wanted->count, at.offered->count); ++i) {
      match(item, path);
      item.wanted_at += bytes_in(*item.wanted);
      item.offered_at += bytes_in(*item.offered);
    }
  }

  void add_pair(Pair at, std::uint32_t size) {
    at.size = size;
    found.pairs.push_back(at);
  }

  /// Once, though every item of a list has it.
  void add_gap(const std::string& path, Lack lack) {
    const auto known = std::ranges::find(found.gaps, path, &FieldMatch::Gap::path);
    if (known == found.gaps.end()) {
      found.gaps.push_back({path, lack});
    } else if (lack == Lack::other_type || lack == Lack::other_number) {
      known->lack = lack;
    }
  }
};

}  // namespace

const Field* find_twin(const Field& wanted, std::span<const Field> siblings,
                       std::span<const Field> offered) {
  return twin_among(wanted, siblings, offered);
}

const TableDescription* find_twin(const Field& wanted, std::span<const TableDescription> siblings,
                                  std::span<const TableDescription> offered) {
  return twin_among(wanted, siblings, offered);
}

FieldMatch match_fields(const Field& wanted, const Field& offered) {
  FieldMatcher matcher;
  matcher.match({&wanted, &offered}, wanted.name);
  return std::move(matcher.found);
}

}  // namespace reprise::detail
