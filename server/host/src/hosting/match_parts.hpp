#pragma once

#include "hosting/outbox.hpp"
#include "hosting/pacing.hpp"
#include "hosting/recorder.hpp"

namespace reprise::hosting {

/// What the seats and the members of one match share.
struct MatchParts {
  Context& context;
  Listing& listing;
  const Simulation& simulation;
  const ClientTerms& terms;
  Recorder& recorder;
  Outbox& outbox;

  /// By the operator, or to wait for its roster. Clients are not told which.
  bool paused() const {
    return listing.paused.load(std::memory_order_relaxed) ||
           listing.waiting.load(std::memory_order_relaxed);
  }
  /// Tells the operator, once the disk has what led to it.
  void report(HostEvent event) const {
    event.match = listing.label.name;
    event.ticks = listing.tick;
    outbox.call([&host = context, told = std::move(event)] { host.report(told); });
  }
};

}  // namespace reprise::hosting
