#include "exploring/report.hpp"

namespace reprise::exploring {
namespace {

void pack_discovery(const Report::Discovery& discovery, ByteWriter& out) {
  out.varint(discovery.outing);
  out.varint(discovery.stop.leg.until);
  out.varint(discovery.stop.unzipped_size);
  out.sized(discovery.stop.state);
  out.varint(discovery.sightings.size());
  for (const auto& [fact, context, cost, lead] : discovery.sightings) {
    out.integer(fact.probe);
    out.signed_varint(fact.value);
    out.varint(fact.rough ? 1 : 0);
    out.varint(fact.lasts ? 1 : 0);
    out.integer(context);
    out.signed_varint(cost);
    out.varint(lead);
  }
}

Report::Discovery unpack_discovery(ByteReader& in, std::span<const Outing> outings) {
  const auto index = static_cast<std::size_t>(in.varint(outings.size() - 1));
  Stop stop{outings[index].origin, outings[index].from, outings[index].leg};
  stop.leg.until = static_cast<Tick>(in.varint());
  stop.unzipped_size = static_cast<std::uint32_t>(in.varint());
  const ByteView state = in.sized();
  stop.state.assign(state.begin(), state.end());
  std::vector<Sighting> sightings(in.varint(in.left()));
  for (auto& [fact, context, cost, lead] : sightings) {
    fact.probe = in.integer<std::uint64_t>();
    fact.value = in.signed_varint();
    fact.rough = in.varint() != 0;
    fact.lasts = in.varint() != 0;
    context = in.integer<std::uint64_t>();
    cost = in.signed_varint();
    lead = static_cast<SeatId>(in.varint());
  }
  return {index, std::move(stop), std::move(sightings)};
}

}  // namespace

std::string Report::pack() const {
  Bytes bytes;
  ByteWriter out(bytes);
  out.varint(ticks);
  out.varint(discoveries.size());
  for (const Discovery& discovery : discoveries) {
    pack_discovery(discovery, out);
  }
  out.varint(visits.size());
  for (const auto& [fact, legs] : visits) {
    out.integer(fact);
    out.varint(legs);
  }
  out.varint(failures.size());
  for (const auto& [outing, failure] : failures) {
    out.varint(outing);
    failure.pack(out);
  }
  pack_checkmarks(reached, out);
  pack_checkmarks(seen, out);
  out.varint(static_cast<std::uint64_t>(status));
  out.text(problem);
  out.text(warning);
  return std::string(text_of(bytes));
}

Report Report::unpack(std::string_view packed, std::span<const Outing> outings) {
  ByteReader in(bytes_of(packed));
  Report report;
  report.ticks = in.varint();
  for (std::uint64_t left = in.varint(); left > 0; --left) {
    report.discoveries.push_back(unpack_discovery(in, outings));
  }
  for (std::uint64_t left = in.varint(); left > 0; --left) {
    const auto fact = in.integer<std::uint64_t>();
    report.visits[fact] = static_cast<std::uint32_t>(in.varint());
  }
  for (std::uint64_t left = in.varint(); left > 0; --left) {
    const std::size_t outing = in.varint(outings.size() - 1);
    report.failures[outing] = Failure::unpack(in);
  }
  report.reached = unpack_checkmarks(in);
  report.seen = unpack_checkmarks(in);
  report.status = static_cast<ReplayStatus>(in.varint());
  report.problem = in.text();
  report.warning = in.text();
  return report;
}

}  // namespace reprise::exploring
