#include "replication/drafts.hpp"

#include <algorithm>
#include <utility>

namespace reprise {
namespace {

constexpr std::ptrdiff_t row_head_bytes = 2;

/// Reads a portrait's rows in order.
class RowCursor {
 public:
  static constexpr std::uint32_t done = UINT32_MAX;

  explicit RowCursor(const Portrait* portrait) : portrait_(portrait) {}

  std::uint32_t table() const {
    return portrait_ != nullptr && at_ < portrait_->rows.size() ? portrait_->rows[at_].table : done;
  }
  /// Null if the next row is of a later table.
  const std::byte* take(std::uint32_t wanted) {
    return table() == wanted ? portrait_->bytes_of(portrait_->rows[at_++]) : nullptr;
  }

 private:
  const Portrait* portrait_;
  std::size_t at_ = 0;
};

}  // namespace

void Drafts::begin(std::uint64_t capture) {
  // In a pause one capture serves all who join.
  constexpr std::size_t most_pieces_kept = 50'000;
  if (std::exchange(capture_, capture) != capture || pieces_.size() > most_pieces_kept) {
    shared_.clear();
    pieces_.clear();
    bodies_.clear();
  }
}

Drafts::Draft Drafts::between(std::uint32_t key, const PortraitPointer& from,
                              const PortraitPointer& to) {
  if (!from || !to || from->serial == 0 || to->serial == 0) {
    return encode(key, from, to);
  }
  const auto [found, is_new] = shared_.try_emplace({from->serial, to->serial});
  if (is_new) {
    found->second = encode(key, from, to);
  }
  return found->second;
}

Drafts::Draft Drafts::encode(std::uint32_t key, const PortraitPointer& from,
                             const PortraitPointer& to) {
  Draft draft{.first = static_cast<std::uint32_t>(pieces_.size())};
  RowCursor before(from.get());
  RowCursor after(to.get());
  for (std::uint32_t table = 0;
       (table = std::min(before.table(), after.table())) != RowCursor::done;) {
    const auto offset = static_cast<std::uint32_t>(bodies_.size());
    const RowAction action =
        encoder_.encode(layout_->tables[table], before.take(table), after.take(table), bodies_);
    if (action != RowAction::none) {
      const auto size = static_cast<std::uint32_t>(bodies_.size() - offset);
      pieces_.push_back({table, key, offset, size, action});
      draft.bytes += row_head_bytes + size;
    }
  }
  draft.end = static_cast<std::uint32_t>(pieces_.size());
  return draft;
}

void Drafts::keep(const Draft& draft) {
  for (std::uint32_t at = draft.first; at < draft.end; ++at) {
    kept_[pieces_[at].table].push_back((std::uint64_t{pieces_[at].key} << 32U) | at);
  }
}

void Drafts::write(PayloadWriter& out) {
  for (std::vector<std::uint64_t>& table : kept_) {
    std::ranges::sort(table);
    for (const std::uint64_t kept : table) {
      const Piece& piece = pieces_[static_cast<std::uint32_t>(kept)];
      out.add(piece.table, piece.key, piece.action,
              std::span(bodies_).subspan(piece.offset, piece.size));
    }
    table.clear();
  }
}

}  // namespace reprise
