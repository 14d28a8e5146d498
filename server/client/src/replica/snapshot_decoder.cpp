#include "replica/snapshot_decoder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "replica/replica_tables.hpp"
#include "snapshot/delta.hpp"
#include "snapshot/row_delta.hpp"
#include "state/packed_rows.hpp"

namespace reprise {
namespace {

/// Builds one table from its baseline and the payload's rows, which both come in order of key.
/// Takes what the new rows need from `room`.
void merge_table(const TableLayout& layout, TableView from, ByteReader* in, TableImage& to,
                 std::size_t& room) {
  to.keys.clear();
  to.rows.clear();
  std::size_t next = 0;
  const auto keep_until = [&](std::size_t end) {
    const auto keys = from.keys.subspan(next, end - next);
    const auto rows = from.rows.subspan(next * layout.row_size, keys.size() * layout.row_size);
    to.keys.insert(to.keys.end(), keys.begin(), keys.end());
    to.rows.insert(to.rows.end(), rows.begin(), rows.end());
    next = end;
  };

  std::uint64_t key = 0;
  for (bool first = true; const std::uint64_t head = in != nullptr ? in->varint() : 0;
       first = false) {
    const auto action = static_cast<RowAction>(head % (1U << row_action_bits));
    const std::uint64_t gap = head >> row_action_bits;
    key += gap;
    if (action == RowAction::none || key > UINT32_MAX || (gap == 0 && !first)) {
      malformed("a row's head is out of range");
    }
    keep_until(static_cast<std::size_t>(std::lower_bound(from.keys.begin(), from.keys.end(), key) -
                                        from.keys.begin()));
    const bool exists = next < from.keys.size() && from.keys[next] == key;
    if (action == RowAction::remove) {
      if (!exists) {
        malformed("it removes a row that its baseline lacks");
      }
      ++next;
      continue;
    }
    if (exists) {
      keep_until(next + 1);
    } else if (layout.row_size + sizeof(std::uint32_t) > room) {
      malformed("it holds more than " + std::to_string(max_replica_bytes >> 20) + " MiB of state");
    } else {
      room -= layout.row_size + sizeof(std::uint32_t);
      to.keys.push_back(static_cast<std::uint32_t>(key));
      to.rows.resize(to.rows.size() + layout.row_size);
    }
    apply_row_delta(layout, action == RowAction::change_coarsely, *in,
                    to.rows.data() + (to.rows.size() - layout.row_size));
  }
  keep_until(from.keys.size());
}

void apply_payload(const Replica& baseline, std::span<const std::byte> payload, Replica& to) {
  const std::vector<TableLayout>& tables = ReplicaWriter::layout(baseline).tables;
  std::size_t room = max_replica_bytes;
  for (const TableImage& table : baseline.image().tables) {
    room -= table.rows.size() + (table.keys.size() * sizeof(std::uint32_t));
  }

  ByteReader in(payload);
  const auto read_index = [&] { return in.done() ? std::nullopt : std::optional(in.varint()); };
  std::optional<std::uint64_t> changed = read_index();
  for (std::size_t index = 0; index < tables.size(); ++index) {
    merge_table(tables[index], ReplicaTables(baseline).table(index),
                changed == index ? &in : nullptr, ReplicaWriter::table(to, index), room);
    if (changed == index) {
      changed = read_index();
    }
  }
  if (changed) {
    malformed("a table is unknown or out of order");
  }
}

}  // namespace

SnapshotDecoder::SnapshotDecoder(Replica empty) : empty_(std::move(empty)) {}

bool SnapshotDecoder::decode(Tick tick, std::optional<Tick> baseline,
                             std::span<const std::byte> payload) {
  const auto found = std::find_if(held_.begin(), held_.end(),
                                  [&](const Replica& held) { return held.tick() == baseline; });
  const bool stale = has_snapshot() && static_cast<std::int32_t>(tick - newest().tick()) <= 0;
  if (stale || (baseline && found == held_.end())) {
    return false;
  }
  if (spare_.empty()) {
    spare_.push_back(empty_);
  }
  apply_payload(baseline ? *found : empty_, payload, spare_.back());
  ReplicaWriter::set_tick(spare_.back(), tick);

  // The server's baseline only moves forward, and is never more than the history back.
  const auto expired = std::max<std::ptrdiff_t>(baseline ? found - held_.begin() : 0,
                                                held_.size() == snapshot_history ? 1 : 0);
  held_.push_back(std::move(spare_.back()));
  spare_.pop_back();
  std::move(held_.begin(), held_.begin() + expired, std::back_inserter(spare_));
  held_.erase(held_.begin(), held_.begin() + expired);
  return true;
}

}  // namespace reprise
