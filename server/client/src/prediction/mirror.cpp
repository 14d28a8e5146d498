#include "prediction/mirror.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "replica/replica_tables.hpp"
#include "world/inspection.hpp"

namespace reprise {

void Mirror::update(const Simulation& simulation) {
  const StateLayout& layout = ReplicaWriter::layout(replica_);
  ReplicaWriter::set_tick(replica_, simulation.ticks() - 1);
  for (const std::size_t index : layout.replicated) {
    const std::uint64_t revision = inspection::table_revision(simulation, index);
    if (std::exchange(revisions_[index], revision) == revision) {
      continue;
    }
    const TableView from = inspection::table(simulation, index);
    TableImage& to = ReplicaWriter::table(replica_, index);
    to.keys.assign(from.keys.begin(), from.keys.end());
    to.rows.assign(from.rows.begin(), from.rows.end());
    if (std::ranges::is_sorted(from.keys)) {
      continue;
    }
    order_.resize(from.keys.size());
    std::iota(order_.begin(), order_.end(), 0U);
    std::ranges::sort(order_, {}, [&](std::uint32_t row) { return from.keys[row]; });
    const std::size_t size = layout.tables[index].row_size;
    for (std::size_t at = 0; at < order_.size(); ++at) {
      to.keys[at] = from.keys[order_[at]];
      std::ranges::copy(from.rows.subspan(order_[at] * size, size), to.rows.data() + (at * size));
    }
  }
}

}  // namespace reprise
