#pragma once

#include "replica/replica_tables.hpp"
#include "wire/messages.hpp"

namespace reprise {

/// The maps of a client's match, fetched a part at a time. What has come outlasts a lost link.
class MapShelf {
 public:
  void expect(std::span<const wire::MapOffer> offers);
  /// Throws DecodeError for a part that was not asked for, or a map that is damaged.
  void hear(const wire::MapPart& part);

  bool is_complete() const { return wanted_.empty(); }
  /// Once it is complete, this says so.
  wire::MapRequest next_request() const;
  /// It fills as they come.
  std::shared_ptr<const ReplicaMaps> maps() const { return maps_; }

 private:
  void take_what_is_open();

  std::vector<wire::MapOffer> wanted_;  ///< from the last
  std::uint64_t arriving_ = 0;
  Bytes arrived_;
  std::shared_ptr<ReplicaMaps> maps_;
};

/// Gives the levels of a Welcome's setup the maps that it left out.
void attach_maps(const wire::Welcome& welcome, const ReplicaMaps& maps, MatchSetup& setup);

}  // namespace reprise
