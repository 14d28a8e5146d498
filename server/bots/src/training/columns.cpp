#include "training/columns.hpp"

#include <cmath>

#include "described/table_rows.hpp"

namespace reprise::training {
namespace {

std::string type_of(const Leaf& leaf) {
  if (leaf.kind == Kind::text || leaf.kind == Kind::name || !leaf.field->enumerators.empty()) {
    return "text";
  }
  if (leaf.kind == Kind::fixed || leaf.kind == Kind::angle) {
    return "float64";
  }
  if (leaf.kind == Kind::uint64 || leaf.kind == Kind::random) {
    return "uint64";
  }
  return leaf.kind == Kind::boolean ? "bool" : "int64";
}

/// How many of these, from the first, are the x, y and perhaps z of one vector.
std::size_t vector_width(std::span<const Leaf> leaves) {
  const std::string_view path = leaves.front().path;
  std::size_t width = 0;
  while (width < std::min<std::size_t>(leaves.size(), 3) && leaves[width].kind == Kind::fixed &&
         leaves[width].path == std::string(path.substr(0, path.rfind('.'))) + '.' + "xyz"[width]) {
    ++width;
  }
  return std::max<std::size_t>(width, 1);
}

}  // namespace

void Column::add_text(std::string_view text) {
  auto known = texts.find(text);
  if (known == texts.end()) {
    known = texts.emplace(text, static_cast<std::uint32_t>(texts.size())).first;
  }
  add(known->second);
}

LeafColumns::LeafColumns(const Description& description, std::vector<Leaf> leaves, Columns& columns)
    : description_(&description), leaves_(std::move(leaves)) {
  while (columns_.size() < leaves_.size()) {
    const std::span<const Leaf> rest = std::span(leaves_).subspan(columns_.size());
    const std::size_t width = vector_width(rest);
    const std::string& path = rest.front().path;
    columns.push_back(
        {width == 1 ? path : path.substr(0, path.rfind('.')), type_of(rest.front()), width});
    columns_.insert(columns_.end(), width, &columns.back());
  }
}

void LeafColumns::add(const std::byte* row) {
  for (std::size_t index = 0; index < leaves_.size(); ++index) {
    const Leaf& leaf = leaves_[index];
    Column& column = *columns_[index];
    const bool present = row != nullptr && is_in_use(leaf, row);
    if (leaf.kind == Kind::text) {
      column.add_text(present ? packed_text(*leaf.field, row + leaf.offset) : "");
      continue;
    }
    const std::int64_t raw = present ? read_leaf(leaf, row) : 0;
    if (leaf.kind == Kind::fixed || leaf.kind == Kind::angle) {
      const std::int64_t units =
          leaf.kind == Kind::angle ? Angle::from_steps(raw).degrees().raw() : raw;
      column.add(present ? static_cast<double>(units) / Fixed::raw_one : std::nan(""));
    } else if (leaf.kind == Kind::name || !leaf.field->enumerators.empty()) {
      column.add_text(present ? format_leaf(*description_, leaf, row) : "");
    } else if (leaf.kind == Kind::boolean) {
      column.add(raw != 0);
    } else {
      column.add(raw);
    }
  }
}

}  // namespace reprise::training
