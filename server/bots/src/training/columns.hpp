#pragma once

#include <deque>
#include <map>

#include "codec/bytes.hpp"
#include "state/packed_rows.hpp"

namespace reprise::training {

/// One column of a table, laid out as NumPy holds it.
struct Column {
  /// Text is kept as a number for each row, since few of its values differ.
  void add_text(std::string_view text);
  template <class Number>
  void add(Number number) {
    ByteWriter(bytes).bytes(std::as_bytes(std::span(&number, 1)));
  }

  std::string name;
  std::string type;       ///< NumPy's name of it, or "text"
  std::size_t width = 1;  ///< more for a vector
  Bytes bytes{};
  std::map<std::string, std::uint32_t, std::less<>> texts{};
};

/// A reference to one stays valid as more are added.
using Columns = std::deque<Column>;

/// The columns of some leaves: metres and degrees as floats, a vector's parts side by side, and
/// names and enumerators as text. What a row lacks is NaN, 0 or empty.
class LeafColumns {
 public:
  /// The description and the columns must outlive it.
  LeafColumns(const Description& description, std::vector<Leaf> leaves, Columns& columns);

  /// Null adds a row that lacks them all.
  void add(const std::byte* row);

 private:
  const Description* description_;
  std::vector<Leaf> leaves_;
  std::vector<Column*> columns_;  ///< beside the leaves
};

}  // namespace reprise::training
