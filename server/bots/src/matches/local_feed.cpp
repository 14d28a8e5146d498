#include "matches/local_feed.hpp"

#include <utility>

#include "replica/replica_tables.hpp"
#include "reprise/simulation.hpp"
#include "world/inspection.hpp"

namespace reprise {

LocalFeed::LocalFeed(const Simulation& simulation, std::vector<SeatId> seats)
    : simulation_(&simulation),
      seats_(std::move(seats)),
      replica_(simulation.description()),
      history_(simulation, ReplicaWriter::layout(replica_), 1) {
  ReplicaWriter::take_maps(replica_, simulation);
}

const Replica& LocalFeed::update() {
  const Capture& capture = history_.capture();
  const bool filtered = inspection::filters_visibility(simulation_->game());
  for (std::size_t index = 0; index < capture.tables.size(); ++index) {
    const CapturedTable& from = *capture.tables[index];
    if (from.version != capture.number && !filtered) {
      continue;
    }
    TableImage& to = ReplicaWriter::table(replica_, index);
    to.keys.clear();
    to.rows.clear();
    for (std::size_t at = 0; at < from.keys.size(); ++at) {
      const std::byte* row = from.row(at, Seats(seats_));
      if (row != nullptr && (!filtered || visible_to(*simulation_, seats_, from.keys[at], index))) {
        to.keys.push_back(from.keys[at]);
        to.rows.insert(to.rows.end(), row, row + from.row_size);
      }
    }
  }
  ReplicaWriter::set_tick(replica_, capture.tick);
  return replica_;
}

}  // namespace reprise
