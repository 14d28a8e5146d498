#include "playback/blind_spot.hpp"

#include <algorithm>
#include <cstring>

#include "reprise/simulation.hpp"
#include "reprise/world.hpp"
#include "state/hash.hpp"

namespace reprise {

BlindSpot::BlindSpot(std::size_t table, Scope scope, const std::vector<bool>& bytes, bool whole)
    : table_(table), scope_(scope), row_size_(bytes.size()), whole_(whole) {
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (bytes[at] && (at == 0 || !bytes[at - 1])) {
      runs_.emplace_back(at, 0);
    }
    if (bytes[at]) {
      ++runs_.back().second;
    }
  }
}

BlindSpot::DonatedRows BlindSpot::rows_of(std::span<const StateImage* const> donors) {
  DonatedRows rows;
  for (const StateImage* donor : donors) {
    const TableImage& table = donor->tables[table_];
    for (std::size_t row = 0; row < table.keys.size(); ++row) {
      const std::byte* bytes = table.rows.data() + (row * row_size_);
      const auto [kept, is_first] = rows.try_emplace(table.keys[row], Donated{bytes});
      if (!is_first && hash_of_part(kept->second.row) != hash_of_part(bytes)) {
        kept->second.varies = seen_to_vary_ = true;
      }
    }
  }
  return rows;
}

Projection::Hashes BlindSpot::filled(TableView own, std::span<const StateImage* const> donors,
                                     const Simulation& simulation) {
  constexpr std::size_t most_remembered = 4096;
  if (rows_of_likes_.size() > most_remembered + own.keys.size()) {
    rows_of_likes_.clear();
  }
  if (first_parts_.size() > most_remembered + own.keys.size()) {
    first_parts_.clear();
  }
  const DonatedRows recorded = rows_of(donors);
  rows_.assign(own.rows.begin(), own.rows.end());
  std::vector<std::pair<Likeness, std::byte*>> strangers;
  for (std::size_t index = 0; index < own.keys.size(); ++index) {
    std::byte* row = rows_.data() + (index * row_size_);
    const Likeness likeness = likeness_of(own.keys[index], row, simulation);
    seen_to_vary_ = has_changed(own.keys[index], likeness.second) || seen_to_vary_;
    if (const auto found = recorded.find(own.keys[index]); found != recorded.end()) {
      copy_part(found->second.row, row);
      std::vector<std::byte>& like = rows_of_likes_[likeness];
      seen_to_vary_ =
          seen_to_vary_ || (!like.empty() && hash_of_part(like.data()) != hash_of_part(row));
      like.assign(row, row + row_size_);
    } else {
      strangers.emplace_back(likeness, row);
    }
  }
  has_unknown_rows_ = false;
  for (const auto& [likeness, row] : strangers) {
    if (const auto like = rows_of_likes_.find(likeness); like != rows_of_likes_.end()) {
      copy_part(like->second.data(), row);
    } else {
      has_unknown_rows_ = true;
    }
  }
  return detail::StateHash::of_table({own.keys, rows_});
}

Projection::Hashes BlindSpot::filled_where_still(TableView own,
                                                 std::span<const StateImage* const> donors) {
  const DonatedRows recorded = rows_of(donors);
  rows_.assign(own.rows.begin(), own.rows.end());
  for (std::size_t index = 0; index < own.keys.size(); ++index) {
    std::byte* row = rows_.data() + (index * row_size_);
    const auto found = recorded.find(own.keys[index]);
    if (found != recorded.end() && !found->second.varies &&
        !has_changed(own.keys[index], hash_of_part(row))) {
      copy_part(found->second.row, row);
    }
  }
  return detail::StateHash::of_table({own.keys, rows_});
}

BlindSpot::Likeness BlindSpot::likeness_of(std::uint32_t key, const std::byte* row,
                                           const Simulation& simulation) const {
  const Entity* entity = scope_ == Scope::entity ? simulation.world().find<Entity>({key}) : nullptr;
  return {entity == nullptr ? 0 : entity->type.hash, hash_of_part(row)};
}

bool BlindSpot::has_changed(std::uint32_t key, std::uint64_t part) {
  std::optional<std::uint64_t>& first = first_parts_.try_emplace(key, part).first->second;
  first = first == part ? first : std::nullopt;
  return !first;
}

std::uint64_t BlindSpot::hash_of_part(const std::byte* row) const {
  detail::Fingerprint part;
  for (const auto& [offset, size] : runs_) {
    part.add(std::span(row + offset, size));
  }
  return part.value();
}

void BlindSpot::copy_part(const std::byte* from, std::byte* to) const {
  for (const auto& [offset, size] : runs_) {
    std::memcpy(to + offset, from + offset, size);
  }
}

}  // namespace reprise
