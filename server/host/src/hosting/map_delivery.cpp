#include "hosting/map_delivery.hpp"

#include <algorithm>

#include "reprise/map.hpp"

namespace reprise::hosting {

MapDelivery::MapDelivery(const Simulation& simulation, std::size_t send_queue_bytes, Instant now)
    : maps_(inspection::maps(simulation)),
      part_bytes_(std::min(wire::max_map_part_bytes, send_queue_bytes / 4)),
      asked_at_(now) {
  for (const detail::LevelMap& level : maps_) {
    bytes_left_ += level.map->bytes().size();
  }
}

std::vector<wire::MapOffer> MapDelivery::offers() const {
  std::vector<wire::MapOffer> all;
  for (const auto& [level, map] : maps_) {
    all.push_back(
        {std::string(level), map->hash(), static_cast<std::uint32_t>(map->bytes().size())});
  }
  return all;
}

wire::MapPart MapDelivery::answer(const wire::MapRequest& request, Instant now) {
  const auto found = std::ranges::find(
      maps_, request.hash, [](const detail::LevelMap& level) { return level.map->hash(); });
  if (found == maps_.end() || request.offset >= found->map->bytes().size()) {
    throw Refusal(wire::Farewell::bad_message, "the match has no such part of a map");
  }
  const ByteView rest = found->map->bytes().subspan(request.offset);
  const ByteView part = rest.first(std::min(rest.size(), part_bytes_));
  if (part.size() > bytes_left_) {
    throw Refusal(wire::Farewell::flooding, "a connection is sent each map only once");
  }
  bytes_left_ -= part.size();
  asked_at_ = now;
  return {request.hash, request.offset, {part.begin(), part.end()}};
}

}  // namespace reprise::hosting
