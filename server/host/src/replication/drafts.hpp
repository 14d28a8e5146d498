#pragma once

#include "replication/difference.hpp"
#include "replication/portraits.hpp"

namespace reprise {

/// Encodes the changes of whole entities, so that their size is known before they are chosen. Those
/// between two shared portraits are encoded once for each capture.
class Drafts {
 public:
  struct Draft {
    std::uint32_t first = 0;  ///< of its pieces
    std::uint32_t end = 0;
    std::ptrdiff_t bytes = 0;  ///< about how many they take in a payload
  };

  /// The layout must outlive this.
  explicit Drafts(const StateLayout& layout) : layout_(&layout) {}

  /// Comes before each payload, and may end the life of all earlier drafts.
  void begin(std::uint64_t capture);
  Draft between(std::uint32_t key, const PortraitPointer& from, const PortraitPointer& to);
  void keep(const Draft& draft);
  /// Writes those that were kept since the last call.
  void write(PayloadWriter& out);

 private:
  /// A row of a payload.
  struct Piece {
    std::uint32_t table = 0;
    std::uint32_t key = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    RowAction action = RowAction::none;
  };

  Draft encode(std::uint32_t key, const PortraitPointer& from, const PortraitPointer& to);

  const StateLayout* layout_;
  std::uint64_t capture_ = 0;
  boost::unordered_flat_map<std::pair<std::uint64_t, std::uint64_t>, Draft>
      shared_;  ///< by serials
  std::vector<Piece> pieces_;
  std::vector<std::byte> bodies_;
  /// For each table, the keys of the kept pieces above their indices.
  std::vector<std::vector<std::uint64_t>> kept_{layout_->tables.size()};
  RowEncoder encoder_;
};

}  // namespace reprise
