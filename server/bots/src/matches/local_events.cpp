#include "matches/local_events.hpp"

#include <algorithm>
#include <functional>

#include "replication/shared_layout.hpp"
#include "world/inspection.hpp"

namespace reprise {

LocalEvents::LocalEvents(const Simulation& simulation)
    : simulation_(&simulation), layout_(shared_state_layout(simulation.description())) {}

void LocalEvents::update() {
  using Content = detail::ReceivedEvent::Content;
  sent_ = inspection::sent_events(*simulation_);
  contents_.clear();
  for (const SentEvent& sent : sent_) {
    Content content{layout_, sent.event.type, Bytes(sent.event.packed.size())};
    std::ranges::transform(sent.event.packed, layout_->events[content.type].everyone_mask,
                           content.packed.begin(), std::bit_and());
    contents_.push_back(std::make_shared<const Content>(std::move(content)));
  }
}

void LocalEvents::append_for(SeatId seat, std::vector<detail::ReceivedEvent>& events) const {
  for (std::size_t at = 0; at < sent_.size(); ++at) {
    if (sent_[at].reaches({&seat, 1})) {
      append_event(events, simulation_->ticks() - 1, contents_[at]);
    }
  }
}

}  // namespace reprise
