#include "session/map_shelf.hpp"

#include <algorithm>

#include "codec/shared_maps.hpp"

namespace reprise {

void MapShelf::expect(std::span<const wire::MapOffer> offers) {
  // Until the new list has taken what it can, the old one keeps those maps open.
  const auto old = std::exchange(maps_, offers.empty() ? nullptr : std::make_shared<ReplicaMaps>());
  wanted_.assign(offers.begin(), offers.end());
  take_what_is_open();
}

void MapShelf::take_what_is_open() {
  std::erase_if(wanted_, [this](const wire::MapOffer& offer) {
    const std::shared_ptr<const Map> map = find_shared_map(offer.hash);
    if (map && std::ranges::count(*maps_, map) == 0) {
      maps_->push_back(map);
    }
    return map != nullptr;
  });
  if (wanted_.empty() || wanted_.back().hash != arriving_ ||
      arrived_.size() >= wanted_.back().size) {
    arriving_ = wanted_.empty() ? 0 : wanted_.back().hash;
    arrived_ = {};
  }
}

void MapShelf::hear(const wire::MapPart& part) {
  if (wanted_.empty() || part.hash != arriving_ || part.offset != arrived_.size() ||
      part.bytes.empty() || part.bytes.size() > wanted_.back().size - arrived_.size()) {
    malformed("a part of a map came unasked");
  }
  ByteWriter(arrived_).bytes(part.bytes);
  if (arrived_.size() == wanted_.back().size) {
    const std::shared_ptr<const Map> map = open_shared_map(arrived_, wanted_.back().level);
    if (map->hash() != arriving_) {
      malformed("a map is not the one that was offered");
    }
    take_what_is_open();
  }
}

wire::MapRequest MapShelf::next_request() const {
  return {arriving_, static_cast<std::uint32_t>(arrived_.size()), is_complete()};
}

void attach_maps(const wire::Welcome& welcome, const ReplicaMaps& maps, MatchSetup& setup) {
  for (Level& level : setup.levels) {
    const auto offer = std::ranges::find(welcome.maps, level.name, &wire::MapOffer::level);
    for (const std::shared_ptr<const Map>& map : maps) {
      level.map = offer != welcome.maps.end() && offer->hash == map->hash() ? map : level.map;
    }
  }
}

}  // namespace reprise
